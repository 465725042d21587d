#pragma once

#include <string>
#include <vector>

#include "workspace/record.hpp"

namespace assay::agent {

/// Checks that the run's files are as Assay left them, then runs again from those files every gate
/// that had passed and every confirmation. Works on a copy: the run is not changed.
///
/// Returns `record` if all holds. Otherwise it is failed, with the reasons, and each finding whose
/// evidence is in doubt is unconfirmed. `altered` names files already known to have been changed.
workspace::RunRecord verify(const workspace::RunFolder& folder, workspace::RunRecord record,
                            std::vector<std::string> altered);

}  // namespace assay::agent
