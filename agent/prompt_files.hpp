#pragma once

#include <map>
#include <string_view>

namespace assay::agent {

/// The Markdown and JSON files of `prompts/`, by relative path.
const std::map<std::string_view, std::string_view>& prompt_files();

}  // namespace assay::agent
