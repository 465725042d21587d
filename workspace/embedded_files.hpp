#pragma once

#include <map>
#include <string_view>

namespace assay::workspace {

/// The SQL and shell files of this folder, by relative path.
const std::map<std::string_view, std::string_view>& embedded_files();

}  // namespace assay::workspace
