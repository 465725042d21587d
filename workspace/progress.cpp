#include "workspace/progress.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include "workspace/files.hpp"

namespace assay::workspace {
namespace {

/// Escapes the C0 and C1 controls, with which text could command a terminal or forge a line, other
/// than those in `kept`.
std::string visible(const std::string& text, std::string_view kept = "") {
  std::string shown;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto byte = static_cast<unsigned char>(text[i]);
    const bool is_c1 = byte == 0xc2 && static_cast<unsigned char>(text[i + 1]) < 0xa0;
    if ((is_c1 || byte < 0x20 || byte == 0x7f) && kept.find(text[i]) == std::string_view::npos) {
      shown += fmt::format("\\x{:02x}", static_cast<unsigned char>(text[is_c1 ? ++i : i]));
    } else {
      shown += text[i];
    }
  }
  return shown;
}

spdlog::logger make_logger() {
  spdlog::logger logger("assay", std::make_shared<spdlog::sinks::stderr_sink_mt>());
  logger.set_pattern("%H:%M:%S %v");
  return logger;
}

}  // namespace

std::string printable(std::string_view text) { return visible(valid_utf8(text), "\n\t"); }

void progress(std::string_view message) {
  static auto logger = make_logger();
  logger.log(spdlog::level::info, spdlog::string_view_t(visible(valid_utf8(message))));
}

}  // namespace assay::workspace
