#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace assay::agent {

/// The data of each server-sent event in `stream`. An event that is cut off is left out.
std::vector<std::string> event_data(std::string_view stream);

}  // namespace assay::agent
