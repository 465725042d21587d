---- MODULE Graphs ----
(* A directed graph is [node |-> a set, edge |-> a set of pairs of nodes]. *)
EXTENDS Naturals, Sequences, FiniteSets, SequencesExt, Relation

EmptyGraph == [node |-> {}, edge |-> {}]
Graphs(S) == [node : {S}, edge : SUBSET (S \X S)]
GraphUnion(G, H) == [node |-> G.node \cup H.node, edge |-> G.edge \cup H.edge]
Transpose(G) == [node |-> G.node, edge |-> {<<n, m>> : <<m, n>> \in G.edge}]

IsDirectedGraph(G) == DOMAIN G = {"node", "edge"} /\ G.edge \subseteq G.node \X G.node
IsUndirectedGraph(G) == IsDirectedGraph(G) /\ Transpose(G) = G
DirectedSubgraph(G) ==
    UNION {[node : {S}, edge : SUBSET (G.edge \cap (S \X S))] : S \in SUBSET G.node}
UndirectedSubgraph(G) == {H \in DirectedSubgraph(G) : Transpose(H) = H}

Successors(G, n) == {m \in G.node : <<n, m>> \in G.edge}
Predecessors(G, n) == {m \in G.node : <<m, n>> \in G.edge}
AllSuccessors(G, S) == {m \in G.node : \E n \in S : <<n, m>> \in G.edge}
AllPredecessors(G, S) == {m \in G.node : \E n \in S : <<m, n>> \in G.edge}
OutDegree(G, n) == Cardinality(Successors(G, n))
InDegree(G, n) == Cardinality(Predecessors(G, n))
Roots(G) == G.node \ AllSuccessors(G, G.node)
Leaves(G) == G.node \ AllPredecessors(G, G.node)

\* The nodes that one or more edges lead to from `n`.
Descendants(G, n) ==
    LET RECURSIVE Reached(_)
        Reached(S) == LET T == AllSuccessors(G, S) \ S IN IF T = {} THEN S ELSE Reached(S \cup T)
    IN  Reached(Successors(G, n))
Ancestors(G, n) == Descendants(Transpose(G), n)

Path(G) == {p \in Seq(G.node) : Len(p) > 0 /\ \A i \in 2..Len(p) : <<p[i - 1], p[i]>> \in G.edge}
SimplePath(G) ==
    LET RECURSIVE From(_)
        From(p) == {p} \cup UNION {From(Append(p, n)) : n \in Successors(G, Last(p)) \ Range(p)}
    IN  UNION {From(<<n>>) : n \in G.node}

AreConnectedIn(m, n, G) == m \in G.node /\ (m = n \/ n \in Descendants(G, m))
ConnectionsIn(G) == [m, n \in G.node |-> AreConnectedIn(m, n, G)]
IsStronglyConnected(G) == \A n \in G.node : G.node \ {n} \subseteq Descendants(G, n)
HasCycle(G) == \E n \in G.node : n \in Descendants(G, n)
IsDag(G) == IsDirectedGraph(G) /\ ~HasCycle(G)

\* Edges point towards the root.
IsTreeWithRoot(G, r) ==
    /\ IsDirectedGraph(G)
    /\ Leaves(G) = {r}
    /\ \A n \in G.node \ {r} : OutDegree(G, n) = 1 /\ r \in Descendants(G, n)

IsBipartiteWithPartitions(G, U, V) ==
    /\ U \cap V = {}
    /\ G.node \subseteq U \cup V
    /\ G.edge \subseteq (U \X V) \cup (V \X U)
====
