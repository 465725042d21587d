#include "agent/text.hpp"
#include "agent/tools/tools.hpp"

namespace assay::agent::tools {

namespace {

constexpr std::size_t kPageBytes = 24'000;

/// Pages end at a line's end, unless one line fills half a page.
std::vector<std::string_view> pages_of(std::string_view text) {
  std::vector<std::string_view> pages;
  while (text.size() > kPageBytes) {
    const std::size_t line_end = text.rfind('\n', kPageBytes - 1) + 1;
    const std::size_t end =
        line_end > kPageBytes / 2 ? line_end : character_start(text, kPageBytes);
    pages.push_back(text.substr(0, end));
    text.remove_prefix(end);
  }
  pages.push_back(text);
  return pages;
}

}  // namespace

bool needs_pages(const std::string& text) { return text.size() > kPageBytes; }

std::string page_of(const std::string& text, std::size_t number) {
  const std::vector<std::string_view> pages = pages_of(text);
  const std::string count = std::to_string(pages.size());
  if (text.empty() || number > pages.size()) {
    throw workspace::InputError(text.empty()
                                    ? "no output has been cut"
                                    : "the last output that was cut has " + count + " pages");
  }
  std::string page(pages[number - 1]);
  page += "\n[page " + std::to_string(number) + " of " + count;
  if (number < pages.size()) {
    page += R"(; for the next, call more with {"page": )" + std::to_string(number + 1) + "}";
  }
  return page + "]\n";
}

}  // namespace assay::agent::tools
