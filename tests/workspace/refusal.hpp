#pragma once

#include <string>

#include "workspace/files.hpp"

namespace assay::workspace {

/// The message of the `Error` that `action` throws.
template <typename Error = InputError>
std::string refusal(const auto& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "(nothing was thrown)";
}

}  // namespace assay::workspace
