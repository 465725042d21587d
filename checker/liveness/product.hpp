#pragma once

#include <cstdint>
#include <vector>

#include "checker/liveness/allowance.hpp"
#include "checker/liveness/automaton.hpp"
#include "checker/liveness/graph.hpp"

namespace assay::checker::liveness {

using NodeId = std::uint32_t;
using ArcId = std::uint32_t;

/// The runs of an automaton on the closed states of a graph. A node is a state in a phase; nodes
/// are numbered breadth first.
struct Product {
  struct Node {
    StateId state = 0;
    Phase phase = 0;
    NodeId parent = kNone;
    EdgeId parent_edge = kNone;
  };

  /// An edge that a transition reads. Transient ones are not kept, since no cycle needs them.
  struct Arc {
    NodeId target = 0;
    EdgeId edge = 0;
    std::uint32_t transition = 0;
  };

  /// Throws `CutShort` and `ModelError`.
  Product(Graph& graph, const Automaton& automaton, Allowance& allowance);

  [[nodiscard]] Move move(NodeId from, ArcId arc) const {
    return {nodes[from].state, arcs[arc].edge};
  }
  /// A shortest way to the node from an initial one.
  [[nodiscard]] std::vector<Move> path_to(NodeId node) const;

  std::vector<Node> nodes;
  std::vector<Arc> arcs;
  /// The arcs of node `n` are numbered from `first_arc[n]` up to `first_arc[n + 1]`.
  std::vector<ArcId> first_arc{0};
};

/// Follows an automaton while the graph grows, to see the moment when a finite behaviour takes it
/// to its `satisfied` phase. It keeps one bit for each state and phase.
class PrefixWatch {
 public:
  explicit PrefixWatch(const Automaton& automaton) : automaton_(&automaton) {}

  /// Call it after each `Graph::close`. True if that phase has now been reached.
  bool advance(Graph& graph);

 private:
  const Automaton* automaton_;
  std::vector<bool> reached_;
  std::vector<std::pair<StateId, Phase>> waiting_;
};

}  // namespace assay::checker::liveness
