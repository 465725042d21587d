---- MODULE Integers ----
EXTENDS Naturals

Int == CHOOSE n : FALSE
-. a == 0 - a
====
