---- MODULE FunctionTheorems ----
(* Theorems play no part in model checking; this passes on what the proof library extends. *)
EXTENDS Functions, Integers, FiniteSets
====
