#include "checker/liveness/cycles.hpp"

#include <algorithm>
#include <unordered_map>

#include "checker/liveness/components.hpp"
#include "checker/liveness/product.hpp"

namespace assay::checker::liveness {
namespace {

constexpr std::uint64_t kAllPromises = ~std::uint64_t{0};

/// Looks for an accepting cycle under Streett conditions, by refining components (Emerson and Lei,
/// "Modalities for model checking", 1987).
class CycleSearch {
 public:
  CycleSearch(Graph& graph, const Pattern& pattern, Allowance& allowance)
      : graph_(graph),
        automaton_(pattern.automaton),
        conditions_(pattern.conditions),
        allowance_(allowance),
        product_(graph, pattern.automaton, allowance),
        components_(product_, allowance) {
    // A bare `<>[]P` shrinks a component, often to nothing, before any fairness is evaluated.
    const auto others = std::stable_partition(
        conditions_.begin(), conditions_.end(),
        [](const Condition& condition) { return condition.recurring == Terms::kFalse; });
    first_movable_ = others - conditions_.begin();
  }

  /// Roots ascend with their distance from the start, and splitting makes none smaller, so the
  /// first fair component is a nearest one.
  std::optional<Route> run() {
    for (NodeId node = 0; node < product_.nodes.size(); ++node) {
      if (!components_.is_root(node)) continue;
      Finding finding = examine(node);
      for (; finding == Finding::Shrunk; finding = examine(node)) components_.split(node);
      if (finding == Finding::Fair) return route_through(node);
    }
    return std::nullopt;
  }

 private:
  enum class Finding : std::uint8_t { Fair, Unfair, Shrunk };

  struct Hop {
    NodeId from;
    ArcId arc;
  };

  /// What a cycle under construction still lacks.
  struct Needs {
    std::uint64_t promises = kAllPromises;
    std::vector<Condition> dormant;  ///< Their `settled` has held so far.
    std::vector<TermId> recurring;
  };

  bool holds(TermId term, NodeId from, ArcId arc) {
    allowance_.spend();
    return graph_.holds(term, product_.move(from, arc));
  }

  [[nodiscard]] std::uint64_t postponed(ArcId arc) const {
    return automaton_.transitions[product_.arcs[arc].transition].postponed;
  }

  Finding examine(NodeId root) {
    std::uint64_t promises = kAllPromises;
    const auto keeps_the_rest = [&](NodeId, ArcId arc) {
      return (promises &= postponed(arc)) == 0;
    };
    if (!components_.any_arc(root, keeps_the_rest)) return Finding::Unfair;
    for (std::size_t i = 0; i < conditions_.size(); ++i) {
      const Finding finding = impose(conditions_[i], root);
      if (finding == Finding::Fair) continue;
      // What rules out one component is likely to rule out the next.
      if (i > first_movable_) std::swap(conditions_[i], conditions_[first_movable_]);
      return finding;
    }
    return Finding::Fair;
  }

  Finding impose(const Condition& condition, NodeId root) {
    const auto recurs = [&](NodeId from, ArcId arc) {
      return holds(condition.recurring, from, arc);
    };
    if (condition.recurring != Terms::kFalse && components_.any_arc(root, recurs)) {
      return Finding::Fair;
    }
    if (condition.settled == Terms::kFalse) return Finding::Unfair;
    bool kept = false;
    bool removed = false;
    std::ignore = components_.any_arc(root, [&](NodeId from, ArcId arc) {
      if (holds(condition.settled, from, arc)) {
        kept = true;
      } else {
        components_.remove(arc);
        removed = true;
      }
      return false;
    });
    if (!kept) return Finding::Unfair;
    return removed ? Finding::Shrunk : Finding::Fair;
  }

  /// A shortest path within a fair component whose last arc is `wanted`, as some arc must be.
  template <class Wanted>
  std::vector<Hop> walk(NodeId start, Wanted wanted) {
    std::unordered_map<NodeId, Hop> arrivals;
    std::vector<NodeId> queue{start};
    std::vector<Hop> path;
    const auto visit = [&](NodeId from, ArcId arc) {
      const NodeId target = product_.arcs[arc].target;
      if (target != start && arrivals.try_emplace(target, Hop{from, arc}).second) {
        queue.push_back(target);
      }
      if (wanted(from, arc)) path.push_back({from, arc});
      return !path.empty();
    };
    for (std::size_t next = 0; !components_.any_arc_from(queue.at(next), visit);) ++next;
    while (path.back().from != start) path.push_back(arrivals.at(path.back().from));
    std::reverse(path.begin(), path.end());
    return path;
  }

  void account(Needs& needs, const std::vector<Hop>& cycle) {
    const auto somewhere = [&](TermId term, bool truth) {
      return std::any_of(cycle.begin(), cycle.end(),
                         [&](Hop hop) { return holds(term, hop.from, hop.arc) == truth; });
    };
    for (const Hop hop : cycle) needs.promises &= postponed(hop.arc);
    std::erase_if(needs.dormant, [&](const Condition& condition) {
      const bool wakes = condition.settled == Terms::kFalse || somewhere(condition.settled, false);
      if (wakes) needs.recurring.push_back(condition.recurring);
      return wakes;
    });
    std::erase_if(needs.recurring, [&](TermId term) { return somewhere(term, true); });
  }

  /// Goes each time to the nearest arc that meets a need, and at last back to the root.
  std::vector<Hop> cycle_through(NodeId root) {
    Needs needs{.dormant = conditions_, .recurring = {}};
    const auto helps = [&](NodeId from, ArcId arc) {
      return (needs.promises & ~postponed(arc)) != 0 ||
             std::any_of(needs.recurring.begin(), needs.recurring.end(),
                         [&](TermId term) { return holds(term, from, arc); });
    };
    const auto returns = [&](NodeId, ArcId arc) { return product_.arcs[arc].target == root; };
    std::vector<Hop> cycle;
    for (NodeId at = root;; at = product_.arcs[cycle.back().arc].target) {
      account(needs, cycle);
      const bool is_content = needs.promises == 0 && needs.recurring.empty();
      if (is_content && at == root) return cycle;
      for (const Hop hop : is_content ? walk(at, returns) : walk(at, helps)) cycle.push_back(hop);
    }
  }

  Route route_through(NodeId root) {
    Route route{product_.path_to(root)};
    route.loop = route.moves.size();
    for (const Hop hop : cycle_through(root))
      route.moves.push_back(product_.move(hop.from, hop.arc));
    return route;
  }

  Graph& graph_;
  const Automaton& automaton_;
  std::vector<Condition> conditions_;
  std::size_t first_movable_ = 0;
  Allowance& allowance_;
  Product product_;
  Components components_;
};

}  // namespace

std::optional<Route> find_route(Graph& graph, const Pattern& pattern, Allowance& allowance) {
  return CycleSearch(graph, pattern, allowance).run();
}

}  // namespace assay::checker::liveness
