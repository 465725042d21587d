---- MODULE Bags ----
(* A bag maps each of its elements to a positive number of copies. *)
EXTENDS TLC
LOCAL INSTANCE Naturals

IsABag(B) == \A n \in {B[e] : e \in DOMAIN B} : n \in Nat /\ n # 0
BagToSet(B) == DOMAIN B
SetToBag(S) == [e \in S |-> 1]
BagIn(e, B) == e \in DOMAIN B
EmptyBag == <<>>
CopiesIn(e, B) == IF e \in DOMAIN B THEN B[e] ELSE 0

B1 (+) B2 == [e \in DOMAIN B1 \cup DOMAIN B2 |-> CopiesIn(e, B1) + CopiesIn(e, B2)]
B1 (-) B2 == [e \in {d \in DOMAIN B1 : B1[d] > CopiesIn(d, B2)} |-> B1[e] - CopiesIn(e, B2)]
B1 \sqsubseteq B2 == \A e \in DOMAIN B1 : B1[e] <= CopiesIn(e, B2)

RECURSIVE CopiesOfAll(_, _)
LOCAL CopiesOfAll(S, B) ==
    IF S = {} THEN 0 ELSE LET x == CHOOSE y \in S : TRUE IN B[x] + CopiesOfAll(S \ {x}, B)

BagCardinality(B) == CopiesOfAll(DOMAIN B, B)

BagUnion(S) ==
    [e \in UNION {DOMAIN B : B \in S} |-> BagCardinality([B \in S |-> CopiesIn(e, B)])]

SubBag(B) ==
    LET RECURSIVE SubBagsOn(_)
        SubBagsOn(S) ==
            IF S = {} THEN {EmptyBag}
            ELSE LET x == CHOOSE y \in S : TRUE
                 IN  {IF i = 0 THEN r ELSE x :> i @@ r : i \in 0..B[x], r \in SubBagsOn(S \ {x})}
    IN  SubBagsOn(DOMAIN B)

BagOfAll(F(_), B) ==
    [e \in {F(d) : d \in DOMAIN B} |-> CopiesOfAll({d \in DOMAIN B : F(d) = e}, B)]
====
