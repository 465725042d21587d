#pragma once

#include <chrono>
#include <vector>

#include "checker/eval/program.hpp"
#include "checker/search/interrupted.hpp"
#include "checker/search/search.hpp"

namespace assay::checker {

/// The options of a search, resolved against its model. Immutable.
///
/// A row is a state followed by one counter for each budget.
struct Plan {
  /// Throws `ModelError` for a name that the model does not have.
  Plan(const Model& model, const SearchOptions& options);

  /// Whether the search should stop or is out of time.
  [[nodiscard]] Cut reached_limit() const;
  /// Throws `Interrupted` if so.
  void check_limits() const;
  [[nodiscard]] double seconds() const;

  struct Budget {
    std::uint64_t limit = 0;
    std::vector<bool> covers;  ///< For each of the model's actions.
  };
  struct Target {
    Predicate predicate;
    std::vector<bool> is_environment;  ///< For each of the model's actions.
  };

  const Model& model;
  Program& program;
  const SearchOptions& options;
  std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();
  std::vector<Budget> budgets;
  std::vector<Target> goals;
  std::size_t variables;
  std::size_t width;   ///< Of a row.
  std::size_t stride;  ///< From one row to the next where many are kept: at least 1.
  unsigned workers;
  bool check_deadlock;
  bool tracks_actions;     ///< Whether a step must say which actions it passed through.
  std::size_t memo_bytes;  ///< For each worker's steps; its checks get as much again.
};

}  // namespace assay::checker
