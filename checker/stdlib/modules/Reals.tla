---- MODULE Reals ----
(* Declared so that specs which extend it load. Real numbers cannot be computed with. *)
EXTENDS Integers

Real == CHOOSE n : FALSE
a / b == CHOOSE m : FALSE
Infinity == CHOOSE n : FALSE
====
