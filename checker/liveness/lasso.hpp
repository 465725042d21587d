#pragma once

#include <functional>

#include "checker/model.hpp"

namespace assay::checker::liveness {

/// An infinite behaviour of `steps` steps, of which those from `loop` on repeat.
struct Lasso {
  std::size_t steps = 0;
  std::size_t loop = 0;
  /// Whether a predicate holds on a step or, if it is not an action, in the state that it leaves.
  std::function<bool(const Predicate& predicate, std::size_t step)> holds;
};

/// Evaluates `formula` straight from the meaning of its operators. It shares nothing with the
/// search for lassos, so that each checks the other.
bool satisfies(const Lasso& lasso, const Formula& formula);

}  // namespace assay::checker::liveness
