---- MODULE Naturals ----
(* Arithmetic on the natural numbers.                                          *)
(*                                                                             *)
(* In every library module, a body of the form `CHOOSE n : FALSE` marks an     *)
(* operator that only the checker itself can compute. Strings sort by where    *)
(* their text first occurs as a token, so the standard modules introduce short *)
(* names in the order that TLC's do.                                           *)

Nat == CHOOSE a : FALSE

a + b == CHOOSE n : FALSE
a - b == CHOOSE n : FALSE
a * b == CHOOSE n : FALSE
a ^ b == CHOOSE n : FALSE
a \div b == CHOOSE n : FALSE
a % b == CHOOSE n : FALSE
a < b == CHOOSE n : FALSE
a > b == b < a
a <= b == ~(b < a)
a >= b == ~(a < b)
a .. b == CHOOSE n : FALSE
====
