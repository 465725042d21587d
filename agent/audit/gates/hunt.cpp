#include "agent/audit/findings.hpp"
#include "agent/audit/gates/gates.hpp"

namespace assay::agent {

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

  const auto is_hunted = [&](const auto& item) { return item.scenario != sheet.reference.name; };
  std::erase_if(run.record.searches, is_hunted);
  for (workspace::Finding& finding : run.record.findings) {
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
