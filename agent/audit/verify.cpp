#include "agent/audit/verify.hpp"

#include "agent/audit/audit.hpp"
#include "agent/audit/confirm/confirmation.hpp"
#include "agent/audit/gates/gates.hpp"
#include "agent/text.hpp"
#include "workspace/progress.hpp"

namespace assay::agent {

using workspace::Finding;
using workspace::RunRecord;
using workspace::Stage;

namespace {

std::vector<std::string> alterations(const Run& run, std::vector<std::string> paths) {
  const std::vector<std::string> evidence = changed_files(run.record.sealed, run.evidence_files());
  paths.insert(paths.end(), evidence.begin(), evidence.end());
  if (run.source_hash() != run.record.source_hash) {
    paths.emplace_back("source/");
  }
  for (std::string& path : paths) {
    path += " is not as Assay left it";
  }
  return paths;
}

/// What the searches found, in a form that two runs of them share.
std::vector<std::string> search_results(const RunRecord& record) {
  std::vector<std::string> results;
  results.reserve(record.searches.size());
  for (const workspace::SearchRecord& search : record.searches) {
    results.push_back(search.scenario + " breaks {" + joined(search.violated) + "}");
  }
  return results;
}

/// The converge gate includes the gates before it.
std::string rerun_gates(Run run) {
  const RunRecord before = run.record;
  if (before.stage > Stage::Converge) {
    converge_gate(run);
  }
  if (before.stage > Stage::Hunt) {
    hunt_gate(run);
    if (search_results(run.record) != search_results(before)) {
      throw workspace::InputError("the searches now find that " +
                                  joined(search_results(run.record)) + "; they had found that " +
                                  joined(search_results(before)));
    }
  }
  if (before.stage > Stage::Report) {
    run.record.findings = before.findings;
    report_gate(run);
  }
  return "";
}

void withdraw(Finding& finding, const std::string& reason) {
  if (finding.status == Finding::Status::Confirmed) {
    finding.status = Finding::Status::Unconfirmed;
    finding.reason = reason;
  }
}

}  // namespace

RunRecord verify(const workspace::RunFolder& folder, RunRecord record,
                 std::vector<std::string> altered) {
  std::vector<std::string> problems = alterations({folder, record}, std::move(altered));
  const workspace::ScratchFolder scratch;
  const Run copy{{scratch.path() / "run"}, record};
  if (problems.empty()) {
    workspace::copy_tree(folder.root, copy.folder.root);
    const ToolResult gates = attempt(copy.folder, [&] { return rerun_gates(copy); });
    if (gates.is_error) {
      problems.push_back(gates.text);
    }
  }
  const bool foundation_holds = problems.empty();
  for (Finding& finding : record.findings) {
    if (!foundation_holds) {
      withdraw(finding, "The run's evidence no longer holds.");
    } else if (finding.status == Finding::Status::Confirmed) {
      workspace::progress("confirming " + finding.id + " again");
      const ToolResult again = attempt(copy.folder, [&] {
        return confirm(copy, finding, workspace::read_file(folder.patch(finding.id)));
      });
      if (again.is_error) {
        withdraw(finding, again.text);
        problems.push_back(again.text);
      }
    }
  }
  if (!problems.empty()) {
    record.status = workspace::RunStatus::Failed;
    record.stopped = "Its evidence no longer holds:\n" + joined(problems, "\n");
  }
  return record;
}

}  // namespace assay::agent
