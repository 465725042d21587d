---- MODULE DyadicRationals ----
(* Fractions [num, den] in lowest terms whose denominator is a power of two. *)
LOCAL INSTANCE Integers
LOCAL INSTANCE Sequences
LOCAL INSTANCE TLC

RECURSIVE CommonDivisor(_, _), IsPowerOfTwo(_)
LOCAL CommonDivisor(n, m) == IF n % m = 0 THEN m ELSE CommonDivisor(m, n % m)
LOCAL IsPowerOfTwo(n) == n = 1 \/ (n > 1 /\ n % 2 = 0 /\ IsPowerOfTwo(n \div 2))
LOCAL Lowest(num, den) ==
    LET d == CommonDivisor(num, den) IN [num |-> num \div d, den |-> den \div d]

IsDyadicRational(r) == IsPowerOfTwo(r.den)
Zero == Lowest(0, 1)
One == Lowest(1, 1)
Add(p, q) ==
    LET den == IF p.den > q.den THEN p.den ELSE q.den
    IN  Lowest(p.num * (den \div p.den) + q.num * (den \div q.den), den)
Half(p) == Lowest(p.num, 2 * p.den)
PrettyPrint(p) == ToString(p.num) \o (IF p \in {Zero, One} THEN "" ELSE "/" \o ToString(p.den))
====
