#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace assay::agent {

template <typename Texts>
std::string joined(const Texts& texts, std::string_view separator = ", ") {
  std::string result;
  bool first = true;
  for (const auto& text : texts) {
    result.append(first ? "" : separator).append(text);
    first = false;
  }
  return result;
}

template <typename Items, typename Item>
bool contains(const Items& items, const Item& item) {
  return std::find(items.begin(), items.end(), item) != items.end();
}

/// The lines of `text`, without their endings.
std::vector<std::string_view> lines_of(std::string_view text);

/// The greatest position, up to `position`, that does not split a UTF-8 character.
std::size_t character_start(std::string_view text, std::size_t position);

/// About `size` bytes of `text`: its start and its end, with the middle left out.
std::string shortened(std::string_view text, std::size_t size);

/// `text` with each line moved right by four spaces.
std::string indented(std::string_view text);

}  // namespace assay::agent
