---- MODULE WellFoundedInduction ----
(* The definitions of the proof library, without its theorems. A relation is a set of pairs. *)
EXTENDS NaturalsInduction

OpToRel(_ \prec _, S) == {p \in S \X S : p[1] \prec p[2]}
SetLessThan(x, R, S) == {y \in S : <<y, x>> \in R}
IsTransitivelyClosedOn(R, S) ==
    \A x \in S : \A y \in SetLessThan(x, R, S) : SetLessThan(y, R, S) \subseteq SetLessThan(x, R, S)
IsWellFoundedOn(R, S) == \A T \in SUBSET S \ {{}} : \E x \in T : SetLessThan(x, R, T) = {}
PreImage(f(_), S, R) == {p \in S \X S : <<f(p[1]), f(p[2])>> \in R}
LexPairOrdering(R1, R2, S1, S2) ==
    {<<a, b>> \in (S1 \X S2) \X (S1 \X S2) :
        <<a[1], b[1]>> \in R1 \/ (a[1] = b[1] /\ <<a[2], b[2]>> \in R2)}

WFDefOn(R, S, Def(_, _)) ==
    \A g, h : \A x \in S : (\A y \in SetLessThan(x, R, S) : g[y] = h[y]) => Def(g, x) = Def(h, x)
WFInductiveDefines(f, S, Def(_, _)) == f = [x \in S |-> Def(f, x)]
WFInductiveUnique(S, Def(_, _)) ==
    \A g, h : WFInductiveDefines(g, S, Def) /\ WFInductiveDefines(h, S, Def) => g = h
OpDefinesFcn(f, S, Def(_, _)) == f = CHOOSE g : WFInductiveDefines(g, S, Def)
====
