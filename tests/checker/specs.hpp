#pragma once

#include <gmock/gmock.h>

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "checker/model.hpp"
#include "checker/search/search.hpp"

namespace assay::checker::specs {

/// A temporary folder that holds the module `Spec`, which extends the standard modules, and any
/// `others`. Each is given as the text between its first and last lines.
class Folder {
 public:
  explicit Folder(const std::string& body, const std::map<std::string, std::string>& others = {});
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] Model load(const std::string& config, const LoadOptions& options = {}) const;

 private:
  std::filesystem::path path_;
};

/// A search's result, with the model that keeps its values alive.
struct Searched : SearchResult {
  Searched(Model loaded, const SearchOptions& options);

  /// The values of a variable along the counterexample, as TLA+.
  [[nodiscard]] std::vector<std::string> values_of(const std::string& variable) const;
  [[nodiscard]] std::vector<std::string> labels() const;

  Model model;
};

/// Searches `body` under `INIT Init NEXT Next` and `config`.
Searched check(const std::string& body, const std::string& config = "",
               const SearchOptions& options = {});

/// The value of a constant expression as TLA+, or `error: ` and the message.
std::string value_of(const std::string& expression, const std::string& definitions = "",
                     const std::string& config = "");

/// The exit status and message with which loading fails, such as `150 Spec.tla:3:1: ...`.
std::string load_error(const std::string& body, const std::string& config = "",
                       const std::map<std::string, std::string>& others = {});

}  // namespace assay::checker::specs
