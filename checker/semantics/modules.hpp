#pragma once

#include <deque>
#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "checker/model.hpp"
#include "checker/syntax/ast.hpp"

namespace assay::checker {

/// A spec and every module that it uses, parsed. Throws `SourceError`.
class Modules {
 public:
  Modules(const std::filesystem::path& spec, const LoadOptions& options);

  [[nodiscard]] const ast::Module& root() const { return modules_.front(); }
  /// The outermost module `name`, which is read if it has not been.
  const ast::Module& find(const ast::Name& name);
  /// Whether `module` is one of those built in.
  [[nodiscard]] bool is_library(const ast::Module& module) const;
  /// False only if neither `module` nor one that it uses has an ENABLED or a fairness condition.
  [[nodiscard]] bool may_test_enabledness(const ast::Module& module) const;
  [[nodiscard]] const std::vector<std::filesystem::path>& files() const { return files_; }

  /// Reserves the modules' texts in the order in which TLC meets them, which is how they sort.
  void reserve_texts(ValueStore& store) const;
  /// A hash of the text of all the modules.
  [[nodiscard]] std::uint64_t hash() const;

 private:
  struct Uses {
    std::vector<const ast::Name*> extended, instantiated;
  };

  const ast::Module& read(const std::filesystem::path& path);
  const ast::Module& add(ast::Module module);
  [[nodiscard]] std::filesystem::path locate(const ast::Name& name) const;
  void load_extended(const ast::Module& module);
  void load_instantiated(const ast::Module& module, std::vector<const ast::Module*>& users);

  std::filesystem::path folder_;
  const LoadOptions& options_;
  std::deque<ast::Module> modules_;  ///< In the order parsed.
  std::map<std::string, const ast::Module*, std::less<>> by_name_;
  std::map<const ast::Module*, Uses> uses_;
  std::set<const ast::Module*> library_, extended_;
  std::vector<const ast::Module*> finished_;  ///< Each after those that it uses.
  std::vector<std::filesystem::path> files_;
};

}  // namespace assay::checker
