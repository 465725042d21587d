#include <nlohmann/json.hpp>

#include "workspace/files.hpp"

namespace assay::workspace {

std::string valid_utf8(std::string_view bytes) {
  using nlohmann::json;
  return json::parse(json(bytes).dump(-1, ' ', false, json::error_handler_t::replace))
      .get<std::string>();
}

}  // namespace assay::workspace
