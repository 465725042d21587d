#include "agent/text.hpp"

namespace assay::agent {

std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find('\n'), text.size());
    const std::string_view line = text.substr(0, end);
    lines.push_back(line.ends_with('\r') ? line.substr(0, end - 1) : line);
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return lines;
}

std::size_t character_start(std::string_view text, std::size_t position) {
  position = std::min(position, text.size());
  const auto continues = [&] {
    return position < text.size() && (static_cast<unsigned char>(text[position]) & 0xC0U) == 0x80U;
  };
  for (int back = 0; back < 3 && position > 0 && continues(); ++back) {
    --position;
  }
  return position;
}

std::string shortened(std::string_view text, std::size_t size) {
  if (text.size() <= size) {
    return std::string(text);
  }
  return std::string(text.substr(0, character_start(text, size / 2))) + " [...] " +
         std::string(text.substr(character_start(text, text.size() - size / 2)));
}

std::string indented(std::string_view text) {
  std::string result;
  for (const std::string_view line : lines_of(text)) {
    result.append("    ").append(line).append("\n");
  }
  return result;
}

}  // namespace assay::agent
