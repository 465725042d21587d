#include "tests/checker/specs.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>

#include "checker/evaluator.hpp"

namespace assay::checker::specs {

Folder::Folder(const std::string& body, const std::map<std::string, std::string>& others) {
  std::string name = testing::TempDir() + "spec-XXXXXX";
  path_ = mkdtemp(name.data());
  const auto write = [&](const std::string& module, const std::string& text) {
    std::ofstream(path_ / (module + ".tla")) << "---- MODULE " << module << " ----\n"
                                             << text << "\n====\n";
  };
  write("Spec", body.starts_with("EXTENDS")
                    ? body
                    : "EXTENDS Integers, Sequences, FiniteSets, Bags, TLC\n" + body);
  for (const auto& [module, text] : others) {
    write(module, text);
  }
}

Folder::~Folder() { std::filesystem::remove_all(path_); }

Model Folder::load(const std::string& config, const LoadOptions& options) const {
  return {path_ / "Spec.tla", parse_config(make_source("Spec.cfg", config)), options};
}

Searched::Searched(Model loaded, const SearchOptions& options)
    : SearchResult(search(loaded, options)), model(std::move(loaded)) {}

std::vector<std::string> Searched::values_of(const std::string& variable) const {
  const auto& names = model.variables();
  const auto index = std::find(names.begin(), names.end(), variable) - names.begin();
  std::vector<std::string> values;
  for (const Step& step : trace.steps) {
    values.push_back(to_string(step.state.at(index)));
  }
  return values;
}

std::vector<std::string> Searched::labels() const {
  std::vector<std::string> labels;
  for (const Step& step : trace.steps) {
    std::string& label = labels.emplace_back(step.action.name);
    for (const Argument& argument : step.action.arguments) {
      label += " " + argument.name + "=" + to_string(argument.value);
    }
  }
  return labels;
}

Searched check(const std::string& body, const std::string& config, const SearchOptions& options) {
  return {Folder(body).load("INIT Init NEXT Next " + config), options};
}

std::string value_of(const std::string& expression, const std::string& definitions,
                     const std::string& config) {
  try {
    const Model model = Folder(definitions).load(config);
    return to_string(Evaluator(model).evaluate(expression));
  } catch (const ModelError& error) {
    return std::string("error: ") + error.what();
  }
}

std::string load_error(const std::string& body, const std::string& config,
                       const std::map<std::string, std::string>& others) {
  try {
    return "loaded " + Folder(body, others).load(config).outline().module;
  } catch (const ModelError& error) {
    return std::to_string(static_cast<int>(error.fault)) + " " + error.what();
  }
}

}  // namespace assay::checker::specs
