---- MODULE FiniteSets ----
LOCAL INSTANCE Naturals
LOCAL INSTANCE Sequences

IsFiniteSet(S) == CHOOSE s : FALSE
Cardinality(S) == CHOOSE x : FALSE
====
