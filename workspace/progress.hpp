#pragma once

#include <string_view>

namespace assay::workspace {

/// Tells the user, on standard error, what long work is doing. Control characters are made visible.
void progress(std::string_view message);

}  // namespace assay::workspace
