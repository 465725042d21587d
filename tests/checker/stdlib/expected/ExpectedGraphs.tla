---- MODULE ExpectedGraphs ----
EXTENDS Graphs, VectorClocks, Quorum

U == INSTANCE UndirectedGraphs
Chain == [node |-> 1..3, edge |-> {<<1, 2>>, <<2, 3>>}]
Ring == GraphUnion(Chain, [node |-> {}, edge |-> {<<3, 1>>}])
Apart == [node |-> 1..3, edge |-> {{1, 2}}]
Count(P(_)) == Cardinality({G \in Graphs(1..3) : P(G)})
AsRelation(G) == [p \in G.node \X G.node |-> p \in G.edge]
Relations(P(_, _)) == Count(LAMBDA G : P(AsRelation(G), G.node))
ASSUME IsDirectedGraph(EmptyGraph) /\ ~IsDirectedGraph([node |-> {}, edge |-> {<<1, 1>>}])
ASSUME Transpose(Chain).edge = {<<2, 1>>, <<3, 2>>}
ASSUME Cardinality(DirectedSubgraph(Chain)) = 13 /\ Cardinality(UndirectedSubgraph(Chain)) = 8
ASSUME <<Successors(Chain, 1), Predecessors(Chain, 3), Roots(Chain), Leaves(Chain)>>
       = <<{2}, {2}, {1}, {3}>>
ASSUME AllSuccessors(Chain, 1..2) = 2..3 /\ AllPredecessors(Chain, 1..2) = {1}
ASSUME <<InDegree(Chain, 1), OutDegree(Chain, 1), Descendants(Chain, 1), Ancestors(Ring, 1)>>
       = <<0, 1, 2..3, 1..3>>
ASSUME <<1, 2>> \in Path(Chain) /\ <<1, 3>> \notin Path(Chain) /\ Cardinality(SimplePath(Ring)) = 9
ASSUME AreConnectedIn(1, 3, Chain) /\ ConnectionsIn(Chain)[2, 2] /\ ~ConnectionsIn(Chain)[2, 1]
ASSUME <<Count(IsDag), Count(HasCycle), Count(IsStronglyConnected), Count(IsUndirectedGraph)>>
       = <<25, 487, 144, 64>>
ASSUME Count(LAMBDA G : IsTreeWithRoot(G, 1)) = 3
       /\ Count(LAMBDA G : IsBipartiteWithPartitions(G, {1}, 2..3)) = 16
ASSUME <<Relations(IsReflexive), Relations(IsIrreflexive), Relations(IsSymmetric), Relations(IsAsymmetric)>>
       = <<64, 64, 64, 27>>
ASSUME <<Relations(IsAntiSymmetric), Relations(IsTransitive), Relations(IsConnected)>>
       = <<216, 171, 144>>
ASSUME <<Relations(IsPartiallyOrdered), Relations(IsStrictlyPartiallyOrdered)>> = <<19, 19>>
ASSUME <<Relations(IsTotallyOrdered), Relations(IsStrictlyTotallyOrdered)>> = <<6, 6>>
ASSUME IsTotallyOrderedUnder(<=, 1..3) /\ ~IsTotallyOrderedUnder(<, 1..3)
ASSUME TransitiveClosure(AsRelation(Chain), 1..3) = [m, n \in 1..3 |-> m < n]
ASSUME ReflexiveTransitiveClosure(AsRelation(Chain), 1..3) = [m, n \in 1..3 |-> m <= n]
ASSUME U!IsLoopFreeUndirectedGraph(Apart) /\ ~U!IsUndirectedGraph([node |-> {1}, edge |-> {{1, 2}}])
ASSUME U!ConnectedComponents(Apart) = {{1, 2}, {3}} /\ ~U!IsStronglyConnected(Apart)
       /\ U!AreConnectedIn(2, 1, Apart)
ASSUME <<Cardinality(U!SimplePath(Apart)), Cardinality(U!UndirectedSubgraph(Apart)), Cardinality(U!UndirectedGraphs(1..2))>>
       = <<5, 10, 8>>
ASSUME IsCausalOrder(<<<<1, 0>>, <<0, 1>>, <<2, 1>>>>, LAMBDA c : c)
       /\ ~IsCausalOrder(<<<<1, 1>>, <<1, 0>>>>, LAMBDA c : c)
ASSUME CausalOrder(<<<<1, 1>>, <<1, 0>>>>, LAMBDA c : c, LAMBDA c : c[2] + 1, LAMBDA c : DOMAIN c)
       = <<<<1, 0>>, <<1, 1>>>>
ASSUME QuorumSystem(1..2) = {{{1, 2}}, {{1}, {1, 2}}, {{2}, {1, 2}}}
====
