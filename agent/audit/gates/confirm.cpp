#include "agent/audit/confirm/confirmation.hpp"
#include "agent/audit/confirm/fix.hpp"
#include "agent/audit/findings.hpp"
#include "agent/audit/gates/gates.hpp"

namespace assay::agent {

using workspace::Finding;

std::string confirm_gate(Run& run, const Field& arguments) {
  Finding& finding = find_finding(run, arguments["bug"]);
  if (finding.status != Finding::Status::Suspected) {
    arguments["bug"].reject(finding.id + " is settled already, as " +
                            public_name_of(finding.status));
  }
  const auto proposed = arguments.find("outcome");
  const std::string outcome =
      proposed ? proposed->one_of({"reproduced", "artifact", "duplicate", "unconfirmed"})
               : "reproduced";

  if (outcome == "artifact") {
    finding.reason = "An artifact of the model: " + arguments["reason"].words();
    finding.disputed = run.record.converged;
    run.record.ledger.push_back({"artifact", arguments["reason"].text(), finding.property, {}});
    return finding.id + " will be dismissed once a repaired model no longer breaks it.\n";
  }

  std::string notes;
  if (outcome == "reproduced") {
    notes = confirm(run, finding, patch_of(run, read_reproduction(run, finding.id).fix));
  } else if (outcome == "duplicate") {
    const Finding& original = find_finding(run, arguments["of"]);
    require_duplicate(run, finding, original);
    finding.status = Finding::Status::Dismissed;
    finding.reason = "The same bug as " + original.id + ", whose test breaks this property too.";
    notes = finding.reason + "\n";
  } else {
    finding.reason = arguments["reason"].words();
    finding.status = Finding::Status::Unconfirmed;
    notes = finding.id + " stays unconfirmed.\n";
  }
  finding.inputs = run.finding_hash(finding.id);
  return notes;
}

}  // namespace assay::agent
