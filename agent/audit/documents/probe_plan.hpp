#pragma once

#include <string>
#include <vector>

#include "agent/audit/run.hpp"
#include "trace/probes/probes.hpp"

namespace assay::agent {

/// `probes.json`: where to probe, and how to build and run the harness.
struct ProbePlan {
  std::vector<probes::Site> sites;
  std::string build, run;
};

/// Throws `InputError` if the file has another shape or probes a file that is not audited.
ProbePlan read_probe_plan(const Run& run);

}  // namespace assay::agent
