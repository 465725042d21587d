#pragma once

#include "agent/audit/audit.hpp"
#include "agent/audit/recording.hpp"

namespace assay::agent {

/// Makes again the recorded calls that moved the audit, so that every gate that passed runs again.
/// Calls that only looked, tried or were refused are passed over. At the first verdict that differs
/// the audit is stopped, incomplete, with that verdict named.
void drive_replay(Audit& audit, const Recording& recording);

}  // namespace assay::agent
