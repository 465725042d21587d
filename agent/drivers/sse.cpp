#include "agent/drivers/sse.hpp"

#include <utility>

namespace assay::agent {
namespace {

bool skip(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

}  // namespace

std::vector<std::string> event_data(std::string_view stream) {
  std::vector<std::string> events;
  std::string data;
  skip(stream, "\xef\xbb\xbf");
  std::size_t end = 0;
  while ((end = stream.find_first_of("\r\n")) != std::string_view::npos) {
    auto line = stream.substr(0, end);
    stream.remove_prefix(end);
    if (!skip(stream, "\r\n")) stream.remove_prefix(1);
    if (skip(line, "data:")) {
      skip(line, " ");
      data.append(data.empty() ? "" : "\n").append(line);
    } else if (line.empty() && !data.empty()) {
      events.push_back(std::exchange(data, {}));
    }
  }
  return events;
}

}  // namespace assay::agent
