#pragma once

#include <map>
#include <string>

#include "agent/audit/documents/model_sheet.hpp"

namespace assay::agent {

struct ScenarioOutcome {
  workspace::SearchRecord record;
  std::map<std::string, workspace::Counterexample> counterexamples;  ///< By property.
};

/// Searches breadth-first up to the scenario's bound and, if states remain, by simulation. Goes on
/// after a violation. Throws `InputError` if the model cannot be evaluated, and `ModelError`.
ScenarioOutcome search_scenario(const Run& run, const ModelSheet& sheet, const Scenario& scenario);

/// One line on how far a search went and what it broke.
std::string describe(const workspace::SearchRecord& search);

/// The same, followed by each counterexample.
std::string describe(const ScenarioOutcome& outcome);

}  // namespace assay::agent
