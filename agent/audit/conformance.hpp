#pragma once

#include <map>
#include <string>
#include <vector>

#include "agent/audit/documents/model_sheet.hpp"

namespace assay::agent {

/// What the harness's traces say of a model that explains them all.
struct ConformanceOutcome {
  workspace::Conformance record;
  /// For each safety property that some trace cannot be explained without breaking: where.
  std::map<std::string, std::string> broken;
  /// Why the traces would not notice a wrong model. Converge requires that there is no such reason.
  std::vector<std::string> weaknesses;
};

/// Validates every trace of the current probes. Throws `InputError`, with the first rejections, if
/// one is not explained or is not as Assay wrote it.
ConformanceOutcome check_conformance(const Run& run, const ModelSheet& sheet);

std::string describe(const ConformanceOutcome& outcome);

}  // namespace assay::agent
