---- MODULE Account ----
EXTENDS Integers
CONSTANT Thread
VARIABLES balance, pc

Init == balance = 1 /\ pc = [t \in Thread |-> "idle"]

Deposit(t) == pc[t] = "idle" /\ balance' = balance + 1 /\ UNCHANGED pc

Check(t) ==
    /\ pc[t] = "idle"
    /\ pc' = [pc EXCEPT ![t] = IF balance > 0 THEN "approved" ELSE "idle"]
    /\ UNCHANGED balance

Take(t) ==
    /\ pc[t] = "approved"
    /\ balance' = balance - 1
    /\ pc' = [pc EXCEPT ![t] = "idle"]

Next == \E t \in Thread : Deposit(t) \/ Check(t) \/ Take(t)

NoOverdraft == balance >= 0
====
