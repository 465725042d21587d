#include "agent/audit/gates/gates.hpp"
#include "agent/audit/harness.hpp"

namespace assay::agent {

std::string instrument_gate(Run& run) {
  return record_traces(run, read_model_sheet(run, read_survey(run)), read_probe_plan(run));
}

}  // namespace assay::agent
