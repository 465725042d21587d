---- MODULE Randomization ----
RandomSubset(k, S) == CHOOSE n : FALSE
RandomSetOfSubsets(k, n, S) == CHOOSE T : FALSE
TestRandomSetOfSubsets(k, n, S) ==
    LET FS == INSTANCE FiniteSets
    IN  [i \in {1, 2, 3, 4, 5} |-> FS!Cardinality(RandomSetOfSubsets(k, n, S))]
====
