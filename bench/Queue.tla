---- MODULE Queue ----
(* Threads that share a bounded queue under a lock, one statement a step. *)
EXTENDS Naturals, Sequences
CONSTANTS Threads, Capacity, Items
VARIABLES at, holder, queue, item

Thread == 1..Threads
Init == at = [t \in Thread |-> "idle"] /\ holder = 0 /\ queue = <<>> /\ item = [t \in Thread |-> 0]

Go(t, from, to) == at[t] = from /\ at' = [at EXCEPT ![t] = to]
Make(t) == Go(t, "idle", "lock") /\ \E i \in 0..Items : item' = [item EXCEPT ![t] = i] /\ UNCHANGED <<holder, queue>>
Lock(t) == Go(t, "lock", "use") /\ holder = 0 /\ holder' = t /\ UNCHANGED <<queue, item>>
Use(t) == /\ Go(t, "use", "unlock")
          /\ queue' = CASE item[t] = 0 /\ queue # <<>> -> Tail(queue)
                        [] item[t] # 0 /\ Len(queue) < Capacity -> Append(queue, item[t])
                        [] OTHER -> queue
          /\ item' = [item EXCEPT ![t] = 0]
          /\ UNCHANGED holder
Unlock(t) == Go(t, "unlock", "idle") /\ holder' = 0 /\ UNCHANGED <<queue, item>>
Next == \E t \in Thread : Make(t) \/ Lock(t) \/ Use(t) \/ Unlock(t)

Typed == queue \in Seq(1..Items) /\ Len(queue) <= Capacity
Exclusive == \A t \in Thread : at[t] \in {"use", "unlock"} <=> holder = t
====
