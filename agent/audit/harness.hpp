#pragma once

#include <string>
#include <vector>

#include "agent/audit/documents/model_sheet.hpp"
#include "agent/audit/documents/probe_plan.hpp"

namespace assay::agent {

/// Builds the probed code, runs the harness with fresh seeds, and keeps the traces in the record.
/// If the probes or the harness have changed, their old traces are retired and those seeds run
/// again. Returns what happened, for the agent. Throws `InputError` or `SiteError`.
std::string record_traces(Run& run, const ModelSheet& sheet, const ProbePlan& plan);

/// The traces that the current probes and harness have made.
std::vector<workspace::TraceRecord> current_traces(const Run& run);

/// The trace file for `events`, the lines that one run logged. Throws `InputError` unless each line
/// is an event of one of the plan's sites or of the environment.
std::string close_trace(const std::string& events, const ModelSheet& sheet, const ProbePlan& plan);

/// True if a probe logged at least one of `events`.
bool has_probe_event(const std::string& events);

}  // namespace assay::agent
