---- MODULE FiniteSetsExt ----
EXTENDS Integers, FiniteSets, Folds, Functions

\* op(last, ... op(first, base)), taking the elements in the order of values.
FoldSet(op(_, _), base, set) == FoldFunction(op, base, [x \in set |-> x])
ReduceSet(op(_, _), set, acc) == FoldSet(op, acc, set)
SumSet(set) == FoldSet(+, 0, set)
ProductSet(set) == FoldSet(LAMBDA x, y : x * y, 1, set)
MapThenSumSet(op(_), set) == SumFunction([x \in set |-> op(x)])

FlattenSet(S) == UNION S
SymDiff(A, B) == (A \cup B) \ (A \cap B)
Quantify(S, P(_)) == Cardinality({x \in S : P(x)})

kSubset(k, S) ==
    LET RECURSIVE OfSize(_)
        OfSize(n) ==
            IF n = 0 THEN {{}} ELSE UNION {{s \cup {x} : x \in S \ s} : s \in OfSize(n - 1)}
    IN  IF k \notin 0..Cardinality(S) THEN {}
        ELSE IF 2 * k <= Cardinality(S) THEN OfSize(k)
        ELSE {S \ s : s \in OfSize(Cardinality(S) - k)}

Max(S) == CHOOSE x \in S : \A y \in S : y <= x
Min(S) == CHOOSE x \in S : \A y \in S : x <= y

\* Every set that results from picking one element from each of `Sets`.
Choices(Sets) == FoldSet(LAMBDA T, A : {s \cup {x} : s \in A, x \in T}, {{}}, Sets)
ChooseUnique(S, P(_)) == CHOOSE x \in S : {y \in S : P(y)} = {x}
====
