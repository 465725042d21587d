---- MODULE Functions ----
EXTENDS Integers, Folds

Range(f) == {f[x] : x \in DOMAIN f}
Restrict(f, S) == [x \in S |-> f[x]]
RestrictDomain(f, Test(_)) == [x \in {e \in DOMAIN f : Test(e)} |-> f[x]]
RestrictValues(f, Test(_)) == [x \in {e \in DOMAIN f : Test(f[e])} |-> f[x]]
IsRestriction(narrow, wide) == \A x \in DOMAIN narrow : x \in DOMAIN wide /\ wide[x] = narrow[x]
Pointwise(f, g, T(_, _)) == [x \in DOMAIN f |-> T(f[x], g[x])]

\* An element of T that `f` does not reach maps to the first of S.
Inverse(f, S, T) == [t \in T |-> CHOOSE s \in S : t \notin Range(f) \/ f[s] = t]
AntiFunction(f) == [t \in Range(f) |-> CHOOSE s \in DOMAIN f : f[s] = t]

IsInjective(f) == \A a, b \in DOMAIN f : a = b \/ f[a] # f[b]
Injection(S, T) == {f \in [S -> T] : IsInjective(f)}
Surjection(S, T) == {f \in [S -> T] : Range(f) = T}
Bijection(S, T) == {f \in Surjection(S, T) : IsInjective(f)}
ExistsInjection(S, T) == \E f \in [S -> T] : IsInjective(f)
ExistsSurjection(S, T) == \E f \in [S -> T] : Range(f) = T
ExistsBijection(S, T) == ExistsInjection(S, T) /\ ExistsSurjection(S, T)

\* op(fun[last], ... op(fun[first], base)), taking the indices in the order of values.
FoldFunctionOnSet(op(_, _), base, fun, indices) ==
    LET RECURSIVE Folded(_, _)
        Folded(s, a) ==
            IF s = {} THEN a ELSE LET i == CHOOSE x \in s : TRUE IN Folded(s \ {i}, op(fun[i], a))
    IN  Folded(indices, base)
FoldFunction(op(_, _), base, fun) == FoldFunctionOnSet(op, base, fun, DOMAIN fun)
SumFunctionOnSet(fun, indices) == FoldFunctionOnSet(+, 0, fun, indices)
SumFunction(fun) == FoldFunction(+, 0, fun)
====
