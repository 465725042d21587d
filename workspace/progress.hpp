#pragma once

#include <string>
#include <string_view>

namespace assay::workspace {

/// Tells the user, on standard error, what long work is doing. Control characters are made visible.
void progress(std::string_view message);

/// `text`, safe to show in a terminal: controls other than line breaks and tabs are made visible.
std::string printable(std::string_view text);

}  // namespace assay::workspace
