#pragma once

#include <string>

#include "agent/audit/run.hpp"

namespace assay::agent {

/// Runs the four confirmation rules on the finding's test, control and `patch`, and enters their
/// outcomes in it. If all hold it is confirmed, and its patch and evidence are written to the run.
/// Otherwise throws `InputError` with what is missing. This is the only way to `Confirmed`.
std::string confirm(const Run& run, workspace::Finding& finding, const std::string& patch);

/// Throws `InputError` unless the trace of the confirmed `original` breaks `finding`'s property
/// too.
void require_duplicate(const Run& run, const workspace::Finding& finding,
                       const workspace::Finding& original);

}  // namespace assay::agent
