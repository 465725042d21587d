#pragma once

#include <string>
#include <vector>

#include "agent/audit/documents/reproduction.hpp"
#include "trace/probes/probes.hpp"

namespace assay::agent {

/// The patch that makes the edits.
std::string patch_of(const Run& run, const std::vector<Edit>& fix);

/// Edits that add the fix's text as comments and change nothing else.
std::vector<Edit> placebo_of(const Run& run, const std::vector<Edit>& fix);

/// `sites`, with their lines moved as the edits move them.
std::vector<probes::Site> moved_by(const Run& run, const std::vector<Edit>& fix,
                                   std::vector<probes::Site> sites);

}  // namespace assay::agent
