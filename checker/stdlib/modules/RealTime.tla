---- MODULE RealTime ----
(* Declared so that specs which extend it load. Its formulas cannot be checked. *)
EXTENDS Reals
VARIABLE now

RTBound(A, v, D, E) == CHOOSE n : FALSE
RTnow(v) == CHOOSE n : FALSE
====
