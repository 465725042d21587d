#pragma once

#include <vector>

#include "checker/search/plan.hpp"
#include "checker/search/steps.hpp"

namespace assay::checker {

/// Never 0.
using Fingerprint = std::uint64_t;

/// Gives rows their fingerprints under the model's VIEW and SYMMETRY, for one thread.
///
/// Under each permutation a row's hash is a weighted sum of its values' hashes, which the store has
/// ready, so a successor costs only what its step changed. Summing over the whole group gives every
/// member of an orbit the same fingerprint, and no permuted state is ever built.
class Fingerprinter {
 public:
  Fingerprinter(const Plan& plan, Context& context);

  /// Makes `row` the one that `after` starts from.
  void move_to(const Value* row);
  /// The fingerprint of `next`, to which `move` leads. Throws `EvalError` from a VIEW.
  Fingerprint after(Move move, const Value* next);
  Fingerprint of(const Value* row);

 private:
  void add(std::vector<std::uint64_t>& sums, std::uint64_t weight, Value value) const;
  void replace(std::vector<std::uint64_t>& sums, std::size_t column, Value before,
               Value after) const;
  Fingerprint finish(const Value* row);

  const Plan& plan_;
  Context& context_;
  const Definition* view_ = nullptr;    ///< Unless it only lists variables.
  std::vector<std::uint64_t> weights_;  ///< 0 for a variable that the VIEW hides.
  std::vector<Value> row_;
  std::vector<std::uint64_t> row_sums_, sums_;
};

}  // namespace assay::checker
