---- MODULE UndirectedGraphs ----
(* An undirected graph is [node |-> a set, edge |-> a set of sets of one or two nodes]. *)
LOCAL INSTANCE Naturals
LOCAL INSTANCE Sequences

LOCAL EdgesOn(S) == {{m, n} : m, n \in S}

UndirectedGraphs(S) == [node : {S}, edge : SUBSET EdgesOn(S)]
IsUndirectedGraph(G) == DOMAIN G = {"node", "edge"} /\ G.edge \subseteq EdgesOn(G.node)
IsLoopFreeUndirectedGraph(G) == IsUndirectedGraph(G) /\ \A n \in G.node : {n} \notin G.edge
UndirectedSubgraph(G) ==
    UNION {[node : {S}, edge : SUBSET (G.edge \cap EdgesOn(S))] : S \in SUBSET G.node}

Path(G) == {p \in Seq(G.node) : Len(p) > 0 /\ \A i \in 2..Len(p) : {p[i - 1], p[i]} \in G.edge}
SimplePath(G) ==
    LET RECURSIVE From(_, _)
        From(p, S) ==
            {p} \cup UNION {From(Append(p, n), S \ {n}) : n \in {m \in S : {p[Len(p)], m} \in G.edge}}
    IN  UNION {From(<<n>>, G.node \ {n}) : n \in G.node}

RECURSIVE ComponentAround(_, _)
LOCAL ComponentAround(S, G) ==
    LET T == {n \in G.node \ S : \E m \in S : {m, n} \in G.edge}
    IN  IF T = {} THEN S ELSE ComponentAround(S \cup T, G)

AreConnectedIn(m, n, G) == m \in G.node /\ n \in ComponentAround({m}, G)
ConnectedComponents(G) == {ComponentAround({n}, G) : n \in G.node}
IsStronglyConnected(G) == ConnectedComponents(G) = {G.node}
====
