#include "checker/syntax/source.hpp"

#include <algorithm>
#include <array>
#include <fstream>

namespace assay::checker {
namespace {

/// How many bytes of a long line a message shows on each side of the fault.
constexpr std::size_t kExcerptReach = 160;

bool starts_code_point(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U; }

std::size_t code_points(std::string_view text) {
  return static_cast<std::size_t>(std::count_if(text.begin(), text.end(), starts_code_point));
}

std::size_t line_start(const Span& span) {
  return std::string_view(span.source->text).substr(0, span.begin).rfind('\n') + 1;
}

}  // namespace

SourcePtr make_source(std::string name, std::string_view text) {
  if (text.size() > kMaxSourceBytes) {
    throw SourceError({}, name + ": the file is larger than the limit of " +
                              std::to_string(kMaxSourceBytes >> 20U) + " MiB");
  }
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    throw SourceError({}, name + ": the file is in UTF-16; save it as UTF-8");
  }
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  std::string clean;
  clean.reserve(text.size());
  char previous = 0;
  for (const char byte : text) {
    if (byte != '\n' || previous != '\r') clean += byte == '\r' ? '\n' : byte;
    previous = byte;
  }
  return std::make_shared<const Source>(Source{std::move(name), std::move(clean)});
}

SourcePtr read_source(const std::filesystem::path& path) {
  std::error_code ignored;
  std::ifstream file(path, std::ios::binary);
  if (!file || std::filesystem::is_directory(path, ignored)) {
    throw SourceError(
        {}, path.string() + (std::filesystem::exists(path, ignored) ? ": cannot be read as a file"
                                                                    : ": no such file"));
  }
  std::string text;
  std::array<char, 16384> block{};
  while (file && text.size() <= kMaxSourceBytes) {
    file.read(block.data(), block.size());
    text.append(block.data(), static_cast<std::size_t>(file.gcount()));
  }
  return make_source(path.string(), text);
}

std::string_view Span::text() const {
  if (source == nullptr) return {};
  return std::string_view(source->text).substr(begin, end - begin);
}

int Span::line() const {
  if (source == nullptr) return 0;
  return 1 + static_cast<int>(std::count(source->text.begin(), source->text.begin() + begin, '\n'));
}

int Span::column() const {
  if (source == nullptr) return 0;
  return 1 + static_cast<int>(code_points(line_text().substr(0, begin - line_start(*this))));
}

std::string_view Span::line_text() const {
  if (source == nullptr) return {};
  const auto rest = std::string_view(source->text).substr(line_start(*this));
  return rest.substr(0, rest.find('\n'));
}

std::string Span::place() const {
  if (source == nullptr) return {};
  return source->name + ":" + std::to_string(line()) + ":" + std::to_string(column());
}

std::string describe(const Span& span, std::string_view cause) {
  if (span.source == nullptr) return std::string(cause);
  const std::string_view line = span.line_text();
  const std::size_t at = span.begin - line_start(span);
  std::size_t first = at > kExcerptReach ? at - kExcerptReach : 0;
  std::size_t last = std::min(line.size(), at + kExcerptReach);
  while (first < at && !starts_code_point(line[first])) ++first;
  while (last > at && last < line.size() && !starts_code_point(line[last])) --last;

  std::string shown(line.substr(first, last - first));
  std::replace_if(
      shown.begin(), shown.end(), [](unsigned char byte) { return byte < ' '; }, ' ');
  const auto marked = line.substr(at, std::min<std::size_t>(span.end - span.begin, last - at));
  return span.place() + ": " + std::string(cause) + "\n  " + shown + "\n  " +
         std::string(code_points(line.substr(first, at - first)), ' ') +
         std::string(std::max<std::size_t>(code_points(marked), 1), '^');
}

}  // namespace assay::checker
