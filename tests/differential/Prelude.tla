---- MODULE Prelude ----
\* What every generated module may use.
EXTENDS Integers, Sequences, FiniteSets, Bags, TLC

Digits == 0..3
Colours == {"red", "green", "blue"}

Least(a, b) == IF a < b THEN a ELSE b
a ++ b == (a + b) % 4
Clip(s) == SubSeq(s, 1, Least(2, Len(s)))
Cap(b) == [e \in DOMAIN b |-> Least(2, b[e])]
Image(f) == {f[k] : k \in DOMAIN f}

Put(variable, value) == variable' = value
Twice(F(_), a) == F(F(a))
MapSeq(F(_), s) == [i \in 1..Len(s) |-> F(s[i])]

RECURSIVE Total(_), Backwards(_)
Total(S) == IF S = {} THEN 0 ELSE LET e == CHOOSE e \in S : TRUE IN e + Total(S \ {e})
Backwards(s) == IF s = <<>> THEN s ELSE Append(Backwards(Tail(s)), Head(s))

Fold(F(_, _), base, s) ==
  LET upto[i \in 0..Len(s)] == IF i = 0 THEN base ELSE F(upto[i - 1], s[i]) IN upto[Len(s)]
====
