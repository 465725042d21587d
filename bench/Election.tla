---- MODULE Election ----
(* Leader election over a lossy network, in the style of the models that agents write: a bag of *)
(* messages, symmetry and a fault counter.                                                      *)
EXTENDS Naturals, FiniteSets, Bags, TLC
CONSTANTS Node, Nobody, MaxTerm, MaxLosses, MaxMessages
VARIABLES term, role, votedFor, votes, network, losses

Init == /\ term = [n \in Node |-> 0]
        /\ role = [n \in Node |-> "follower"]
        /\ votedFor = [n \in Node |-> Nobody]
        /\ votes = [n \in Node |-> {}]
        /\ network = EmptyBag
        /\ losses = 0

Message(kind, from, to, t) == [kind |-> kind, from |-> from, to |-> to, term |-> t]
Without(m) == network (-) SetToBag({m})

Stand(n) == /\ role[n] # "leader" /\ term[n] < MaxTerm
            /\ term' = [term EXCEPT ![n] = @ + 1]
            /\ role' = [role EXCEPT ![n] = "candidate"]
            /\ votedFor' = [votedFor EXCEPT ![n] = n]
            /\ votes' = [votes EXCEPT ![n] = {n}]
            /\ network' = network (+) SetToBag({Message("ask", n, o, term[n] + 1) : o \in Node \ {n}})
            /\ UNCHANGED losses

Win(n) == /\ role[n] = "candidate" /\ 2 * Cardinality(votes[n]) > Cardinality(Node)
          /\ role' = [role EXCEPT ![n] = "leader"]
          /\ UNCHANGED <<term, votedFor, votes, network, losses>>

CatchUp(m) == /\ m.term > term[m.to]
              /\ term' = [term EXCEPT ![m.to] = m.term]
              /\ role' = [role EXCEPT ![m.to] = "follower"]
              /\ votedFor' = [votedFor EXCEPT ![m.to] = Nobody]
              /\ UNCHANGED <<votes, network, losses>>

Grant(m) == /\ m.kind = "ask" /\ m.term = term[m.to] /\ votedFor[m.to] = Nobody
            /\ votedFor' = [votedFor EXCEPT ![m.to] = m.from]
            /\ network' = Without(m) (+) SetToBag({Message("vote", m.to, m.from, m.term)})
            /\ UNCHANGED <<term, role, votes, losses>>

Count(m) == /\ m.kind = "vote" /\ m.term = term[m.to] /\ role[m.to] = "candidate"
            /\ votes' = [votes EXCEPT ![m.to] = @ \cup {m.from}]
            /\ network' = Without(m)
            /\ UNCHANGED <<term, role, votedFor, losses>>

Drop(m) == /\ m.term < term[m.to] \/ losses < MaxLosses
           /\ losses' = IF m.term < term[m.to] THEN losses ELSE losses + 1
           /\ network' = Without(m)
           /\ UNCHANGED <<term, role, votedFor, votes>>

Next == \/ \E n \in Node : Stand(n) \/ Win(n)
        \/ \E m \in DOMAIN network : CatchUp(m) \/ Grant(m) \/ Count(m) \/ Drop(m)

OneLeader == \A a, b \in Node : role[a] = "leader" /\ role[b] = "leader" /\ term[a] = term[b] => a = b
FewMessages == BagCardinality(network) <= MaxMessages
Renamings == Permutations(Node)
====
