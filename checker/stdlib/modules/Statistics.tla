---- MODULE Statistics ----
(* Declared so that specs which extend it load. The test cannot be computed. *)
EXTENDS Naturals

ChiSquare(expected, actual, alpha) == CHOOSE n : FALSE
====
