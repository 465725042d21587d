#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "checker/model.hpp"
#include "cli/command.hpp"

namespace assay::cli {

/// The arguments that name a model, shared by `check`, `trace` and `eval`.
struct ModelInput {
  std::string spec, config;
  std::vector<std::string> library;
  bool allow_exec = false;

  /// Declares the options; the command declares `spec` itself.
  void declare(Command& command);

  /// `Spec` stands for `Spec.tla`.
  [[nodiscard]] std::filesystem::path spec_path() const;
  /// By default the spec's, ending in `.cfg`. A given one is also looked for beside the spec.
  [[nodiscard]] std::filesystem::path config_path() const;
  /// Throws `ModelError`.
  [[nodiscard]] checker::Config read_config() const;
  /// With `json`, what the model prints goes to standard error.
  [[nodiscard]] checker::LoadOptions load_options(bool json) const;
};

}  // namespace assay::cli
