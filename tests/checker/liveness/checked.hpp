#pragma once

#include <gtest/gtest.h>
#include <unistd.h>

#include <fstream>

#include "checker/liveness/check.hpp"

namespace assay::checker::liveness {

/// The result of checking `SPECIFICATION Spec PROPERTY Prop` of a module with a variable `x`.
class Checked : public SearchResult {
 public:
  explicit Checked(const std::string& body, const std::string& config = "",
                   const SearchOptions& options = {})
      : model_(load(body, config)) {
    static_cast<SearchResult&>(*this) = check(model_, options);
  }

  /// The values of `x` along the counterexample.
  [[nodiscard]] std::vector<std::int64_t> xs() const {
    std::vector<std::int64_t> values;
    for (const Step& step : trace.steps) values.push_back(step.state[0].as_integer());
    return values;
  }

 private:
  static Model load(const std::string& body, const std::string& config) {
    const std::string name = "Live" + std::to_string(getpid());
    const std::filesystem::path spec = testing::TempDir() + name + ".tla";
    std::ofstream(spec) << "---- MODULE " << name << " ----\nEXTENDS Integers, TLC\nVARIABLE x\n"
                        << body << "\n====\n";
    const std::string text = "SPECIFICATION Spec PROPERTY Prop CHECK_DEADLOCK FALSE " + config;
    Model model(spec, parse_config(make_source("Live.cfg", text)));
    std::filesystem::remove(spec);
    return model;
  }

  Model model_;
};

}  // namespace assay::checker::liveness
