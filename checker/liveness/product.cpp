#include "checker/liveness/product.hpp"

#include <algorithm>

namespace assay::checker::liveness {
namespace {

/// What a node costs, with its share of the search for components.
constexpr std::size_t kNodeBytes = sizeof(Product::Node) + 8 * sizeof(NodeId);

/// Calls `visit(edge, transition number)` for each way on from a closed state in a phase.
template <class Visit>
void for_each_arc(Graph& graph, const Automaton& automaton, StateId state, Phase phase,
                  Visit visit) {
  for (auto number = automaton.first[phase]; number < automaton.first[phase + 1]; ++number) {
    const Transition& transition = automaton.transitions[number];
    if (!graph.holds(transition.state_guard, graph.stutter(state))) continue;
    for (EdgeId edge = graph.first_edge(state); edge < graph.first_edge(state + 1); ++edge) {
      if (graph.holds(transition.step_guard, {state, edge})) visit(edge, number);
    }
  }
}

}  // namespace

Product::Product(Graph& graph, const Automaton& automaton, Allowance& allowance) {
  const std::size_t states = graph.closed();
  const std::size_t fixed_bytes = graph.bytes() + states * automaton.phases() * sizeof(NodeId);
  allowance.hold(fixed_bytes);
  std::vector<NodeId> numbers(states * automaton.phases(), kNone);
  const auto number_of = [&](const Node& node) {
    NodeId& number = numbers[node.phase * states + node.state];
    if (number == kNone) {
      number = nodes.size();
      nodes.push_back(node);
    }
    return number;
  };
  for (StateId state = 0; state < states && graph.is_initial(state); ++state) number_of({state});
  for (NodeId from = 0; from < nodes.size(); ++from) {
    allowance.spend();
    allowance.hold(fixed_bytes + nodes.size() * kNodeBytes + arcs.size() * sizeof(Arc));
    const auto add = [&](EdgeId edge, std::uint32_t number) {
      const Transition& transition = automaton.transitions[number];
      if (graph.target(edge) >= states) return;
      const NodeId target = number_of({graph.target(edge), transition.target, from, edge});
      if (!transition.is_transient) arcs.push_back({target, edge, number});
    };
    for_each_arc(graph, automaton, nodes[from].state, nodes[from].phase, add);
    if (std::max(nodes.size(), arcs.size()) >= kNone) throw CutShort{Cut::Memory};
    first_arc.push_back(arcs.size());
  }
}

std::vector<Move> Product::path_to(NodeId node) const {
  std::vector<Move> path;
  for (; nodes[node].parent != kNone; node = nodes[node].parent) {
    path.push_back({nodes[nodes[node].parent].state, nodes[node].parent_edge});
  }
  std::reverse(path.begin(), path.end());
  return path;
}

bool PrefixWatch::advance(Graph& graph) {
  const std::size_t phases = automaton_->phases();
  const StateId latest = graph.closed() - 1;
  reached_.resize(graph.size() * phases);
  if (graph.is_initial(latest)) reached_[latest * phases] = true;
  for (Phase phase = 0; phase < phases; ++phase) {
    if (reached_[latest * phases + phase]) waiting_.emplace_back(latest, phase);
  }
  const auto reach = [&](EdgeId edge, std::uint32_t transition) {
    const StateId state = graph.target(edge);
    const Phase phase = automaton_->transitions[transition].target;
    if (reached_[state * phases + phase]) return;
    reached_[state * phases + phase] = true;
    if (state <= latest) waiting_.emplace_back(state, phase);
  };
  while (!waiting_.empty()) {
    const auto [state, phase] = waiting_.back();
    waiting_.pop_back();
    if (phase == automaton_->satisfied) return true;
    for_each_arc(graph, *automaton_, state, phase, reach);
  }
  return false;
}

}  // namespace assay::checker::liveness
