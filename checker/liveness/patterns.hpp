#pragma once

#include <vector>

#include "checker/liveness/automaton.hpp"
#include "checker/liveness/terms.hpp"

namespace assay::checker::liveness {

/// `<>[]settled \/ []<>recurring`, of two terms that are not temporal: a Streett pair. For WF the
/// first is false.
struct Condition {
  TermId settled = Terms::kFalse;
  TermId recurring = Terms::kFalse;
};

/// One way to break a property: a behaviour that the automaton accepts and that meets every
/// condition.
struct Pattern {
  const TemporalProperty* property = nullptr;
  Automaton automaton;
  std::vector<Condition> conditions;
};

/// The patterns of all the behaviours that satisfy the model's fairness and break one of its
/// temporal properties, in the order of those. Throws `ModelError`.
std::vector<Pattern> violation_patterns(const Model& model, Terms& terms, Evaluator& evaluator);

}  // namespace assay::checker::liveness
