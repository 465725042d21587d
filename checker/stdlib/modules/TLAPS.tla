---- MODULE TLAPS ----
(* The prover's directives occur only in proofs, which are skipped. *)
====
