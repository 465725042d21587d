#pragma once

#include <string>

#include "agent/audit/documents/model_sheet.hpp"
#include "trace/format.hpp"

namespace assay::agent {

/// What a failing test's trace is held against.
struct Claim {
  Property property;
  Constants constants;
  bool crashed = false;           ///< The violating step may be missing from the trace.
  std::vector<std::string> loop;  ///< For a lasso, the traced actions that repeat.
};

/// Confirmation rule 4, for one trace: the model explains all of it, and it shows the violation.
workspace::Rule judge_trace(const ModelSheet& sheet, const Claim& claim, trace::Trace trace);

}  // namespace assay::agent
