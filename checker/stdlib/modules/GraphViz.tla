---- MODULE GraphViz ----
LOCAL INSTANCE SequencesExt

\* G in the DOT language, with nodes labelled by VL and edges by EL. Nodes are numbered in order.
DotDiGraph(G, VL(_), EL(_)) ==
    LET Id(n) == ToString(SelectInSeq(SetToSeq(G.node), LAMBDA m : m = n))
        Label(v) == "[label=" \o ToString(v) \o "];"
        Nodes == FoldSet(LAMBDA n, s : s \o Id(n) \o Label(VL(n)), "", G.node)
        Edges == FoldSet(LAMBDA e, s : s \o Id(e[1]) \o "->" \o Id(e[2]) \o Label(EL(e)), "", G.edge)
    IN  "digraph MyGraph {" \o Nodes \o Edges \o "}"
====
