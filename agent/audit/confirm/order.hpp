#pragma once

#include <string>
#include <vector>

#include "trace/probes/probes.hpp"
#include "workspace/record.hpp"

namespace assay::agent {

/// The turns that make real threads take a counterexample's probed steps in its order.
std::vector<probes::Turn> turns_of(const workspace::Counterexample& counterexample,
                                   const std::vector<probes::Site>& sites);

/// True if a run's pause log ends with a thread still held.
bool still_paused(const std::string& pause_log);

/// Says which turn a run's pauses gave up on. Empty if they forced the whole order.
std::string describe_stall(const std::string& pause_log, const std::vector<probes::Turn>& turns);

}  // namespace assay::agent
