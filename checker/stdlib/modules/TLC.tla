---- MODULE TLC ----
LOCAL INSTANCE Naturals
LOCAL INSTANCE Sequences
LOCAL INSTANCE FiniteSets

Print(out, val) == CHOOSE v : FALSE
PrintT(out) == Print(out, TRUE)
Assert(val, out) == CHOOSE v : FALSE
JavaTime == CHOOSE n : FALSE
TLCGet(i) == CHOOSE n : FALSE
TLCSet(i, v) == CHOOSE n : FALSE

d :> e == [x \in {d} |-> e]
f @@ g == [x \in DOMAIN g \cup DOMAIN f |-> IF x \notin DOMAIN f THEN g[x] ELSE f[x]]

Permutations(S) == {f \in [S -> S] : {f[w] : w \in S} = S}

\* An insertion sort, where `Op(a, b)` says that `a` comes before `b`.
SortSeq(s, Op(_, _)) ==
    LET RECURSIVE Inserted(_, _), SortedUpTo(_)
        Inserted(p, x) ==
            LET j == Len(p)
            IN  IF j > 0 /\ Op(x, p[j]) THEN Append(Inserted(SubSeq(p, 1, j - 1), x), p[j])
                ELSE Append(p, x)
        SortedUpTo(n) == IF n = 0 THEN <<>> ELSE Inserted(SortedUpTo(n - 1), s[n])
    IN  SortedUpTo(Len(s))

RandomElement(s) == CHOOSE x : FALSE
Any == CHOOSE a : FALSE
ToString(v) == CHOOSE b : FALSE
TLCEval(v) == v
====
