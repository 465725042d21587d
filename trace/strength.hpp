#pragma once

#include <cstdint>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "trace/validate.hpp"

/// How much accepted traces say about a model: a loose model, or probes that observe nothing,
/// accept wrong traces as readily as right ones.
namespace assay::trace {

struct ActionStrength {
  std::string action;
  std::size_t events = 0;
  std::size_t tried = 0;  ///< Changed traces that were validated; 0 if nothing is observed.
  bool rejected = false;  ///< The model rejects one of them.
  /// The change that was rejected, or else the first that was not: `run.ndjson:7: post n 2 -> 3`.
  std::string change;
};

struct StrengthOptions {
  std::size_t changes_per_action = 40;
  std::uint64_t max_states = 100'000;  ///< For each changed trace.
};

/// For each action that `traces` log, by name: whether the model rejects a trace in which one value
/// observed at that action is changed to a plausible other. `pre` and `post` are tried before
/// `args`. Requires traces that the model explains. The same input gives the same result.
std::vector<ActionStrength> measure_strength(const checker::Model& model,
                                             std::span<const Trace> traces,
                                             const StrengthOptions& options = {});

/// The variables that some `pre` or `post` compares, directly or through an operator.
std::set<std::string> compared_variables(const checker::Model& model,
                                         std::span<const Trace> traces);

}  // namespace assay::trace
