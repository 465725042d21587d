#pragma once

#include <optional>
#include <vector>

#include "checker/liveness/allowance.hpp"
#include "checker/liveness/graph.hpp"
#include "checker/liveness/patterns.hpp"

namespace assay::checker::liveness {

/// An infinite path from an initial state: after the last move, those from `loop` on repeat.
struct Route {
  std::vector<Move> moves;
  std::size_t loop = 0;
};

/// A short route through the closed states that fits `pattern`, if there is any. It takes time
/// linear in the product of graph and automaton, for each condition at worst. Throws `CutShort` and
/// `ModelError`.
std::optional<Route> find_route(Graph& graph, const Pattern& pattern, Allowance& allowance);

}  // namespace assay::checker::liveness
