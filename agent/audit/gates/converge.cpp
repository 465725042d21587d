#include <set>

#include "agent/audit/conformance.hpp"
#include "agent/audit/findings.hpp"
#include "agent/audit/gates/gates.hpp"
#include "agent/audit/harness.hpp"
#include "agent/audit/ledger.hpp"
#include "agent/audit/reference_model.hpp"
#include "agent/text.hpp"

namespace assay::agent {

using workspace::InputError;

namespace {

void require_all_suspected(const Run& run, const ConformanceOutcome& traces,
                           const ScenarioOutcome& search) {
  std::map<std::string, std::string> evidence;
  for (const auto& [property, where] : traces.broken) {
    evidence[property] = " by a trace of the real code: " + where + "\n";
  }
  for (const auto& [property, counterexample] : search.counterexamples) {
    evidence[property] = " in a search:\n" + to_text(counterexample);
  }
  std::string text;
  for (const auto& [property, how] : evidence) {
    if (!is_suspected(run, property)) {
      text.append("\n").append(property).append(" is broken").append(how);
    }
  }
  if (!text.empty()) {
    throw InputError(
        "The traces are explained, but these violations have no class yet. Follow each through the "
        "code. If it can happen, call `repair` with the class `suspected bug`; if not, mend the "
        "model.\n" +
        text);
  }
}

}  // namespace

std::string converge_gate(Run& run) {
  const std::vector<std::string> unexplained = unexplained_files(run);
  if (!unexplained.empty()) {
    throw InputError("These files have changed with no entry in the ledger: " +
                     joined(unexplained) + ". Call `repair` with the class and the reason.");
  }
  survey_gate(run);
  model_gate(run);
  const Survey survey = read_survey(run);
  const ModelSheet sheet = read_model_sheet(run, survey);
  std::string notes = record_traces(run, sheet, read_probe_plan(run));
  const ConformanceOutcome traces = check_conformance(run, sheet);
  notes += describe(traces);
  if (!traces.weaknesses.empty()) {
    throw InputError(notes);
  }
  ScenarioOutcome search = search_scenario(run, sheet, sheet.reference);
  require_all_suspected(run, traces, search);
  notes += describe(search.record);

  workspace::RunRecord& record = run.record;
  record.conformance = traces.record;
  record.converged = workspace::hash_listing(run.modelling_files());
  record.searches.clear();
  for (workspace::Finding& finding : record.findings) {
    finding.counterexamples.clear();
    finding.broken_trace.clear();
  }
  for (const auto& [property, where] : traces.broken) {
    suspect(run, survey, sheet.property(property)).broken_trace = where;
  }
  enter_search(run, survey, sheet, std::move(search));
  workspace::write_file(run.folder.traces() / "model.cfg",
                        config_text(sheet.reference.constants, {}));
  return notes;
}

}  // namespace assay::agent
