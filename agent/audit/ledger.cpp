#include "agent/audit/ledger.hpp"

#include <algorithm>

#include "agent/audit/documents/model_sheet.hpp"
#include "agent/text.hpp"

namespace assay::agent {

using workspace::Stage;

namespace {

constexpr std::string_view kSuspected = "suspected bug";

/// Until their own gate passes, the probes and the harness are drafts and need no reasons.
workspace::Hashes judged_files(const Run& run) {
  return run.record.stage <= Stage::Instrument ? run.hashes({"survey.json", "model.json", "model/"})
                                               : run.modelling_files();
}

}  // namespace

std::vector<std::string> unexplained_files(const Run& run) {
  return changed_files(run.record.explained, judged_files(run));
}

void enter_baseline(Run& run) {
  if (run.record.stage == Stage::Model) {
    run.record.explained = judged_files(run);
  } else if (run.record.stage == Stage::Instrument) {
    run.record.explained.merge(run.hashes({"probes.json", "harness/"}));
  }
}

std::string enter_repair(Run& run, const Field& arguments) {
  workspace::Revision revision;
  revision.kind = arguments["class"].one_of(
      {"model too tight", "model too loose", "wrong invariant", "wrong probe", kSuspected});
  revision.reason = arguments["reason"].words();
  if (revision.kind == kSuspected) {
    const ModelSheet sheet = read_model_sheet(run, read_survey(run));
    revision.property = sheet.property(arguments["property"].text()).name;
  } else {
    revision.files = unexplained_files(run);
    run.record.explained = judged_files(run);
  }
  run.record.ledger.push_back(revision);
  return "Entered in the ledger" +
         (revision.files.empty() ? "" : ", for " + joined(revision.files)) + ".\n";
}

bool is_suspected(const Run& run, const std::string& property) {
  const auto& ledger = run.record.ledger;
  return std::any_of(ledger.begin(), ledger.end(), [&](const workspace::Revision& revision) {
    return revision.kind == kSuspected && revision.property == property;
  });
}

}  // namespace assay::agent
