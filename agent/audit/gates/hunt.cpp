#include <algorithm>

#include "agent/audit/findings.hpp"
#include "agent/audit/gates/gates.hpp"
#include "agent/text.hpp"

namespace assay::agent {

using workspace::Finding;

namespace {

/// The search that first broke a finding's property, as far as the model still has its names.
Scenario earlier_scenario(const Finding& finding, const ModelSheet& sheet, const Run& run) {
  const workspace::SearchRecord& origin = finding.origin;
  Scenario scenario = sheet.reference;
  scenario.name = "earlier-" + finding.id;
  std::erase_if(scenario.properties, [&](const Property& p) { return p.name != finding.property; });
  for (auto& [name, value] : scenario.constants) {
    value = origin.constants.contains(name) ? origin.constants.at(name) : value;
  }
  scenario.budgets = origin.budgets;
  std::erase_if(scenario.budgets,
                [&](const auto& budget) { return !contains(sheet.actions, budget.first); });
  scenario.max_states = std::max(origin.states, run.record.bounds.scenario_states);
  return scenario;
}

/// Searches again for each violation that `outcomes` and the reference search no longer show, so
/// that none can be shed by dropping or shrinking its scenario.
void search_earlier(const Run& run, const ModelSheet& sheet,
                    std::vector<ScenarioOutcome>& outcomes) {
  for (const Finding& finding : run.record.findings) {
    const Scenario scenario = earlier_scenario(finding, sheet, run);
    const bool is_shown =
        contains(run.record.searches.front().violated, finding.property) ||
        std::any_of(outcomes.begin(), outcomes.end(), [&](const ScenarioOutcome& outcome) {
          return outcome.counterexamples.contains(finding.property);
        });
    if (!is_shown && !finding.origin.scenario.empty() && !scenario.properties.empty()) {
      outcomes.push_back(search_scenario(run, sheet, scenario));
    }
  }
}

}  // namespace

std::string hunt_gate(Run& run) {
  const Survey survey = read_survey(run);
  const ModelSheet sheet = read_model_sheet(run, survey);
  std::vector<ScenarioOutcome> outcomes;
  for (const Scenario& scenario : read_scenarios(run, sheet)) {
    outcomes.push_back(search_scenario(run, sheet, scenario));
    if (outcomes.back().record.depth < 2) {
      throw workspace::InputError("scenario " + scenario.name +
                                  " takes no step; loosen its budgets or constants");
    }
  }
  search_earlier(run, sheet, outcomes);

  const auto is_hunted = [&](const auto& item) { return item.scenario != sheet.reference.name; };
  std::erase_if(run.record.searches, is_hunted);
  for (Finding& finding : run.record.findings) {
    std::erase_if(finding.counterexamples, is_hunted);
  }
  std::string notes;
  for (ScenarioOutcome& outcome : outcomes) {
    notes += describe(outcome.record);
    enter_search(run, survey, sheet, std::move(outcome));
  }
  review_findings(run);
  run.record.hunted = run.hunt_hash();
  return notes;
}

}  // namespace assay::agent
