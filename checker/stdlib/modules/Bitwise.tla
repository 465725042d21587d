---- MODULE Bitwise ----
(* Negative numbers are in two's complement. *)
LOCAL INSTANCE Integers

RECURSIVE CommonBits(_, _), AllOnes(_)
LOCAL CommonBits(x, y) ==
    IF x = 0 \/ y = -1 THEN x
    ELSE IF y = 0 \/ x = -1 THEN y
    ELSE 2 * CommonBits(x \div 2, y \div 2) + (x % 2) * (y % 2)
LOCAL AllOnes(x) == IF x <= 0 THEN 0 ELSE 2 * AllOnes(x \div 2) + 1

x & y == CommonBits(x, y)
x | y == (x - (x & y)) + y
x ^^ y == (x | y) - (x & y)
\* Flips the bits of a natural number up to its highest one.
Not(a) == IF a < 0 THEN -1 - a ELSE AllOnes(a) - a

RECURSIVE shiftR(_, _)
shiftR(n, pos) == IF pos = 0 THEN n ELSE shiftR(n \div 2, pos - 1)
====
