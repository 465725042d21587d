#include "agent/audit/findings.hpp"

#include <algorithm>

#include "agent/audit/documents/citation.hpp"
#include "agent/text.hpp"

namespace assay::agent {

using workspace::Finding;
using Status = Finding::Status;

namespace {

void unsettle(const Run& run, Finding& finding) {
  finding.status = Status::Suspected;
  finding.reason.clear();
  finding.rules.clear();
  finding.inputs.clear();
  std::filesystem::remove(run.folder.patch(finding.id));
  std::filesystem::remove_all(run.folder.evidence(finding.id));
}

}  // namespace

Finding& suspect(Run& run, const Survey& survey, const Property& property) {
  auto& findings = run.record.findings;
  const std::string id = property.finding_id();
  auto found = std::lower_bound(findings.begin(), findings.end(), id,
                                [](const Finding& a, const std::string& b) { return a.id < b; });
  if (found == findings.end() || found->id != id) {
    found = findings.emplace(found);
    found->id = id;
  }
  const Promise& promise = survey.promises.at(property.promise);
  found->property = property.name;
  found->meaning = property.meaning;
  found->promise = promise.text + " (" + joined(promise.cites) + ")";
  if (found->status != Status::Confirmed) {
    found->files = cited_files(promise.cites);
  }
  return *found;
}

void enter_search(Run& run, const Survey& survey, const ModelSheet& sheet,
                  ScenarioOutcome outcome) {
  for (auto& [property, counterexample] : outcome.counterexamples) {
    Finding& finding = suspect(run, survey, sheet.property(property));
    if (finding.origin.scenario.empty()) {
      finding.origin = outcome.record;
    }
    auto& known = finding.counterexamples;
    known.push_back(std::move(counterexample));
    std::stable_sort(known.begin(), known.end(),
                     [](const auto& a, const auto& b) { return a.steps.size() < b.steps.size(); });
  }
  run.record.searches.push_back(std::move(outcome.record));
}

void review_findings(Run& run) {
  for (Finding& finding : run.record.findings) {
    const bool is_broken = !finding.counterexamples.empty() || !finding.broken_trace.empty();
    if (is_broken) {
      if (finding.inputs.empty()) {
        unsettle(run, finding);
        finding.disputed.clear();
      }
    } else if (!finding.disputed.empty() && finding.disputed != run.record.converged) {
      finding.status = Status::Dismissed;
    } else {
      // Only a repair made for that reason may clear a suspicion. One that just went away stays.
      unsettle(run, finding);
      finding.status = Status::Unconfirmed;
      finding.reason =
          "An earlier revision broke this property and the last one does not, but no repair was "
          "made for that reason. See the ledger.";
    }
  }
}

void expire_findings(Run& run) {
  for (Finding& finding : run.record.findings) {
    if (!finding.inputs.empty() && finding.inputs != run.finding_hash(finding.id)) {
      unsettle(run, finding);
    }
  }
}

Finding& find_finding(Run& run, const Field& where) {
  std::vector<std::string> ids;
  for (Finding& finding : run.record.findings) {
    if (finding.id == where.text()) {
      return finding;
    }
    ids.push_back(finding.id);
  }
  where.reject("no such finding; the ids are " + joined(ids));
}

bool has_suspects(const workspace::RunRecord& record) {
  return std::any_of(record.findings.begin(), record.findings.end(),
                     [](const Finding& finding) { return finding.status == Status::Suspected; });
}

}  // namespace assay::agent
