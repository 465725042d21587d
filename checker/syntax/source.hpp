#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>

namespace assay::checker {

/// The largest module or config that is read, in bytes.
inline constexpr std::size_t kMaxSourceBytes = std::size_t{16} << 20U;

/// The text of a module, a config or a lone expression, with `\n` line ends and no BOM.
struct Source {
  std::string name;  ///< How messages refer to it.
  std::string text;
};
using SourcePtr = std::shared_ptr<const Source>;

/// Drops a BOM and turns CRLF and CR into LF. Throws `SourceError` past `kMaxSourceBytes`.
SourcePtr make_source(std::string name, std::string_view text);

/// The same for a file. Throws `SourceError` if it cannot be read.
SourcePtr read_source(const std::filesystem::path& path);

/// A range of bytes in a source, which must outlive it. The default span is nowhere.
struct Span {
  const Source* source = nullptr;
  std::uint32_t begin = 0;
  std::uint32_t end = 0;

  [[nodiscard]] std::string_view text() const;
  /// From 1, or 0 if nowhere. Columns count code points. Both scan the text, so are not cheap.
  [[nodiscard]] int line() const;
  [[nodiscard]] int column() const;
  /// The whole line on which the span begins.
  [[nodiscard]] std::string_view line_text() const;
  /// `file:line:column`, or empty if nowhere.
  [[nodiscard]] std::string place() const;
};

/// `file:line:column: cause`, then the source line with carets under the span. Just the cause if
/// the span is nowhere.
std::string describe(const Span& span, std::string_view cause);

/// A fault at a place in a source. `what()` is `describe(span, cause)`.
struct SourceError : std::runtime_error {
  SourceError(const Span& span, std::string_view cause)
      : std::runtime_error(describe(span, cause)) {}
};

}  // namespace assay::checker
