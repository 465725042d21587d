#pragma once

#include <string>

#include "agent/audit/run.hpp"

/// How a run moves between its stages, and the budgets of its loops.
namespace assay::agent {

/// The `submit` tool: runs the stage's gate and, if it passes, moves on.
std::string submit(Run& run, const Field& arguments);

/// The `reopen` tool: goes back to converge.
std::string reopen(Run& run, const Field& arguments);

/// Counts a refused submission, and stops a run that makes no progress. Returns any warning.
std::string count_refusal(Run& run);

/// Takes back every verdict whose files have changed, and goes back to the first stage that had
/// one.
void expire_verdicts(Run& run);

}  // namespace assay::agent
