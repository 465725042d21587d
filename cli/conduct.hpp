#pragma once

#include <optional>
#include <string>

#include "agent/audit/audit.hpp"
#include "agent/audit/recording.hpp"
#include "agent/config.hpp"

/// What the subcommands that work on a run have in common.
namespace assay::cli {

/// What `--json` prints when there is no run to speak of.
inline constexpr const char* kNoRun =
    R"({"format": 1, "status": "failed", "run": null, "findings": []})";

/// Who makes an audit's moves. With neither part, someone outside does.
struct Driver {
  std::string name;
  std::optional<agent::Recording> recording;
  std::optional<agent::Profile> profile;

  [[nodiscard]] bool is_external() const { return !recording && !profile; }
};

/// The driver that `--agent NAME` stands for. Throws `InputError`.
Driver find_driver(const std::string& name);

/// `out`, or else a new folder for the audit of `source` below the user's state folder.
workspace::RunFolder choose_run_folder(const std::string& out, const std::string& source);

/// Makes the run of `request`, with the focus and bounds of the driver's recording if it has one.
void start_run(const workspace::RunFolder& folder, agent::AuditRequest request,
               const Driver& driver);

/// Lets the driver work until it stops, and writes the report. A failure is entered in the run.
void conduct(agent::Audit& audit, const Driver& driver);

/// Prints the outcome, and returns the exit status of `audit` and `verify`.
int conclude(const workspace::RunFolder& folder, const workspace::RunRecord& record, bool json);

}  // namespace assay::cli
