---- MODULE Quorum ----
\* The non-empty families of subsets of S that meet pairwise and hold every superset of a member.
QuorumSystem(S) ==
    {F \in SUBSET SUBSET S \ {{}} :
        \A Q \in F : (\A R \in F : Q \cap R # {}) /\ (\A x \in S : Q \cup {x} \in F)}
====
