---- MODULE FiniteSetTheorems ----
(* The definitions of the proof library, without its theorems. *)
EXTENDS FiniteSets, Functions, WellFoundedInduction

FiniteSubsetsOf(S) == {T \in SUBSET S : IsFiniteSet(T)}
StrictSubsetOrdering(S) == {<<T, U>> \in (SUBSET S) \X (SUBSET S) : T \subseteq U /\ T # U}
====
