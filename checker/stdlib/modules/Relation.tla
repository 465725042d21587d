---- MODULE Relation ----
(* A relation R on S maps pairs to booleans. Each `...Under` takes an operator instead. *)
EXTENDS Naturals, FiniteSets

IsReflexiveUnder(op(_, _), S) == \A x \in S : op(x, x)
IsIrreflexiveUnder(op(_, _), S) == ~\E x \in S : op(x, x)
IsSymmetricUnder(op(_, _), S) == \A x, y \in S : op(x, y) => op(y, x)
IsAntiSymmetricUnder(op(_, _), S) == \A x, y \in S : x = y \/ ~op(x, y) \/ ~op(y, x)
IsAsymmetricUnder(op(_, _), S) == \A x, y \in S : op(x, y) => ~op(y, x)
IsTransitiveUnder(op(_, _), S) == \A x, y \in S : op(x, y) => \A z \in S : op(y, z) => op(x, z)

LOCAL AllComparable(op(_, _), S) == \A x, y \in S : x = y \/ op(x, y) \/ op(y, x)

IsStrictlyPartiallyOrderedUnder(op(_, _), S) == IsAsymmetricUnder(op, S) /\ IsTransitiveUnder(op, S)
IsPartiallyOrderedUnder(op(_, _), S) ==
    IsReflexiveUnder(op, S) /\ IsAntiSymmetricUnder(op, S) /\ IsTransitiveUnder(op, S)
IsStrictlyTotallyOrderedUnder(op(_, _), S) ==
    IsStrictlyPartiallyOrderedUnder(op, S) /\ AllComparable(op, S)
IsTotallyOrderedUnder(op(_, _), S) == IsPartiallyOrderedUnder(op, S) /\ AllComparable(op, S)

IsReflexive(R, S) == IsReflexiveUnder(LAMBDA x, y : R[x, y], S)
IsIrreflexive(R, S) == IsIrreflexiveUnder(LAMBDA x, y : R[x, y], S)
IsSymmetric(R, S) == IsSymmetricUnder(LAMBDA x, y : R[x, y], S)
IsAntiSymmetric(R, S) == IsAntiSymmetricUnder(LAMBDA x, y : R[x, y], S)
IsAsymmetric(R, S) == IsAsymmetricUnder(LAMBDA x, y : R[x, y], S)
IsTransitive(R, S) == IsTransitiveUnder(LAMBDA x, y : R[x, y], S)
IsStrictlyPartiallyOrdered(R, S) == IsStrictlyPartiallyOrderedUnder(LAMBDA x, y : R[x, y], S)
IsPartiallyOrdered(R, S) == IsPartiallyOrderedUnder(LAMBDA x, y : R[x, y], S)
IsStrictlyTotallyOrdered(R, S) == IsStrictlyTotallyOrderedUnder(LAMBDA x, y : R[x, y], S)
IsTotallyOrdered(R, S) == IsTotallyOrderedUnder(LAMBDA x, y : R[x, y], S)

TransitiveClosure(R, S) ==
    LET RECURSIVE Reached(_)
        Reached(T) ==
            LET U == {y \in S \ T : \E x \in T : R[x, y]}
            IN  IF U = {} THEN T ELSE Reached(T \cup U)
        F == [x \in S |-> Reached({y \in S : R[x, y]})]
    IN  [x, y \in S |-> y \in F[x]]
ReflexiveTransitiveClosure(R, S) == TransitiveClosure([x, y \in S |-> x = y \/ R[x, y]], S)
IsConnected(R, S) == LET T == ReflexiveTransitiveClosure(R, S) IN \A p \in S \X S : T[p]
====
