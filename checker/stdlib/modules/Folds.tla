---- MODULE Folds ----
\* op(f(x1), op(f(x2), ... base)), where `choose` picks x1 from S, x2 from the rest, and so on.
MapThenFoldSet(op(_, _), base, f(_), choose(_), S) ==
    LET RECURSIVE Folded(_)
        Folded(s) == IF s # {} THEN LET x == choose(s) IN op(f(x), Folded(s \ {x})) ELSE base
    IN  Folded(S)
====
