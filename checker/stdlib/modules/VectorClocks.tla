---- MODULE VectorClocks ----
EXTENDS Naturals, Sequences, Functions

LOCAL TimeAt(c, n) == IF n \in DOMAIN c THEN c[n] ELSE 0

\* No entry's clock is at or below that of an earlier entry in every component.
IsCausalOrder(log, clock(_)) ==
    \A j \in 2..Len(log) : \A i \in 1..(j - 1) :
        \E n \in DOMAIN clock(log[j]) : clock(log[j])[n] > TimeAt(clock(log[i]), n)

\* One causal order of `log`: a cause has a smaller sum of components than its effect.
CausalOrder(log, clock(_), node(_), domain(_)) ==
    LET T == INSTANCE TLC
        Age(e) == SumFunctionOnSet(clock(e), domain(clock(e)))
    IN  T!SortSeq(log, LAMBDA a, b : Age(a) < Age(b))
====
