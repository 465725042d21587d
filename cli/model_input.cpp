#include "cli/model_input.hpp"

#include <iostream>
#include <sstream>

namespace assay::cli {

namespace fs = std::filesystem;

void ModelInput::declare(Command& command) {
  command.optional("--config", &config, "The .cfg file; by default the one beside the spec");
  command.optional("--library", &library, "More folders of modules, separated by colons");
  command.optional("--allow-exec", &allow_exec, "Let the model run programs with IOExec");
}

fs::path ModelInput::spec_path() const {
  return spec.ends_with(".tla") || fs::is_regular_file(spec) ? spec : spec + ".tla";
}

fs::path ModelInput::config_path() const {
  if (config.empty()) return spec_path().replace_extension(".cfg");
  for (const fs::path& folder : {fs::path(), spec_path().parent_path()}) {
    for (const std::string& name : {config, config + ".cfg"}) {
      if (fs::is_regular_file(folder / name)) return folder / name;
    }
  }
  return config;
}

checker::Config ModelInput::read_config() const {
  if (!fs::exists(spec_path())) {
    throw checker::ModelError(checker::Fault::Module, spec_path().string() + ": no such file");
  }
  try {
    return checker::parse_config(checker::read_source(config_path()));
  } catch (const checker::SourceError& error) {
    throw checker::ModelError(checker::Fault::Config, error.what());
  }
}

checker::LoadOptions ModelInput::load_options(bool json) const {
  checker::LoadOptions options;
  for (const std::string& list : library) {
    std::istringstream folders(list);
    for (std::string folder; std::getline(folders, folder, ':');) {
      options.library.emplace_back(folder);
    }
  }
  options.allow_exec = allow_exec;
  options.print = [json](std::string_view line) { (json ? std::cerr : std::cout) << line << '\n'; };
  return options;
}

}  // namespace assay::cli
