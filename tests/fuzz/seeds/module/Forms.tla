---- MODULE Forms ----
EXTENDS Naturals
CONSTANTS N, F(_, _), _ ++ _, -. _
VARIABLES x, y
(* --algorithm (* nested *) *) \* line
---- MODULE Inner ----
a ^+ == \b101 + \o17 + \hFF + 1.5
====
I(p) == INSTANCE Inner WITH x <- p, ++ <- +
LOCAL f[i \in Nat, <<j, k>> \in S] == CASE i = 0 -> "a\n" [] OTHER -> I(1)!Op(2)!lab!<<
RECURSIVE G(_)
G(op(_)) == LET z == CHOOSE v \in {w \in S : w} : {v : u \in T} IN lab(z) :: IF z THEN @ ELSE -1
Next == /\ x' = [x EXCEPT ![1, 2].a = <<[a |-> 1], [a : S], [S -> T], [e \in S |-> e]>>]
        /\ \/ ∀ a, b ∈ ℕ : F(LAMBDA c : c, \cup)
           \/ ENABLED <<A>>_x \/ UNCHANGED (y \X y)
Spec == [][Next]_<<x, y>> /\ WF_x(Next) /\ \EE t : SF_I(1)!v(A) ~> <>P
ASSUME Named == N > 0
THEOREM T == ASSUME NEW c \in S, STATE P PROVE c
<1>1. SUFFICES c OBVIOUS
<1> DEFINE d == 1
<1>2. PICK e \in S : e BY ONLY <1>1, MODULE M DEF d
<1>3. CASE d PROOF OMITTED
<1> QED
USE T
====
