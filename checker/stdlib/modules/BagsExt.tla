---- MODULE BagsExt ----
LOCAL INSTANCE Bags
LOCAL INSTANCE Integers
LOCAL INSTANCE Folds

BagAdd(B, x) == IF x \in DOMAIN B THEN [B EXCEPT ![x] = @ + 1] ELSE B (+) SetToBag({x})
BagRemove(B, x) == B (-) SetToBag({x})
BagRemoveAll(B, x) == [e \in DOMAIN B \ {x} |-> B[e]]

\* op(... op(op(a, x), x) ..., x), with `n` copies of x.
LOCAL Repeated(op(_, _), a, x, n) ==
    LET RECURSIVE Times(_)
        Times(i) == IF i = 0 THEN a ELSE op(Times(i - 1), x)
    IN  Times(n)

MapThenFoldBag(op(_, _), base, f(_), choose(_), B) ==
    MapThenFoldSet(op, base, LAMBDA x : Repeated(op, base, f(x), B[x]),
                   LAMBDA S : CHOOSE x \in S : TRUE, DOMAIN B)

FoldBag(op(_, _), base, B) ==
    LET RECURSIVE Folded(_, _)
        Folded(S, a) ==
            IF S = {} THEN a
            ELSE LET x == CHOOSE e \in S : TRUE IN Folded(S \ {x}, Repeated(op, a, x, B[x]))
    IN  Folded(DOMAIN B, base)

SumBag(B) == FoldBag(+, 0, B)
ProductBag(B) == FoldBag(LAMBDA x, y : x * y, 1, B)
====
