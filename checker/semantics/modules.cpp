#include "checker/semantics/modules.hpp"

#include <algorithm>

#include "checker/stdlib/natives.hpp"
#include "checker/syntax/parser.hpp"

namespace assay::checker {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMaxModuleDepth = 200;

/// Finds the outermost modules that a module names.
class UseFinder {
 public:
  void visit(const ast::Module& module) {
    for (const ast::Name& name : module.extends) {
      extended.push_back(&name);
    }
    visit(module.units);
  }

  std::vector<const ast::Name*> extended, instantiated;
  std::set<std::string> nested;

 private:
  void visit(const std::vector<ast::Unit>& units) {
    for (const ast::Unit& unit : units) {
      if (unit.kind == ast::UnitKind::Instance) {
        instantiated.push_back(&unit.target);
      } else if (unit.kind == ast::UnitKind::Module) {
        nested.insert(unit.module->name.text);
        visit(*unit.module);
      } else {
        visit(unit.body);
      }
    }
  }

  void visit(const ast::Expr& expr) {
    visit(expr.units);
    for (const ast::Expr& part : expr.args) {
      visit(part);
    }
  }
};

bool has_nested(const ast::Module& module, const std::string& name) {
  return std::any_of(module.units.begin(), module.units.end(), [&](const ast::Unit& unit) {
    return unit.kind == ast::UnitKind::Module &&
           (unit.module->name.text == name || has_nested(*unit.module, name));
  });
}

}  // namespace

Modules::Modules(const fs::path& spec, const LoadOptions& options)
    : folder_(spec.parent_path()), options_(options) {
  const ast::Module& module = read(spec);
  std::vector<const ast::Module*> users;
  load_extended(module);
  load_instantiated(module, users);
}

const ast::Module& Modules::read(const fs::path& path) {
  const std::size_t first = modules_.size();
  for (ast::Module& module : parse_modules(read_source(path))) {
    add(std::move(module));
  }
  files_.push_back(path);
  return modules_[first];
}

const ast::Module& Modules::add(ast::Module module) {
  const ast::Module& added = modules_.emplace_back(std::move(module));
  by_name_.emplace(added.name.text, &added);
  UseFinder finder;
  finder.visit(added);
  const auto is_nested = [&](const ast::Name* name) { return finder.nested.contains(name->text); };
  std::erase_if(finder.extended, is_nested);
  std::erase_if(finder.instantiated, is_nested);
  uses_[&added] = {finder.extended, finder.instantiated};
  return added;
}

fs::path Modules::locate(const ast::Name& name) const {
  std::vector<fs::path> folders{folder_};
  if (!options_.confined) {
    folders.insert(folders.end(), options_.library.begin(), options_.library.end());
  }
  for (const fs::path& folder : folders) {
    fs::path path = folder / (name.text + ".tla");
    if (std::error_code error; !fs::exists(path, error)) {
      continue;
    }
    if (options_.confined && fs::canonical(path).parent_path() != fs::canonical(folder / ".")) {
      throw SourceError(name.span, "module " + name.text + " is outside the spec's folder");
    }
    return path;
  }
  return {};
}

const ast::Module& Modules::find(const ast::Name& name) {
  if (const auto known = by_name_.find(name.text); known != by_name_.end()) {
    return *known->second;
  }
  const std::string file = name.text + ".tla";
  if (const fs::path path = locate(name); !path.empty()) {
    const ast::Module& module = read(path);
    if (module.name.text != name.text) {
      throw SourceError(module.name.span, "the module in " + file + " must be named " + name.text);
    }
    return module;
  }
  const auto built_in = library_modules().find(file);
  if (built_in == library_modules().end()) {
    throw SourceError(name.span, "cannot find module " + name.text + ": there is no " + file +
                                     " beside the spec or in the library");
  }
  const ast::Module& module = add(parse_module(make_source(file, built_in->second)));
  library_.insert(&module);
  return module;
}

void Modules::load_extended(const ast::Module& module) {
  std::vector<const ast::Module*> pending{&module};
  while (!pending.empty()) {
    const ast::Module* user = pending.back();
    pending.pop_back();
    if (extended_.insert(user).second) {
      const auto first = static_cast<std::ptrdiff_t>(pending.size());
      for (const ast::Name* name : uses_[user].extended) {
        pending.push_back(&find(*name));
      }
      std::reverse(pending.begin() + first, pending.end());
    }
  }
}

void Modules::load_instantiated(const ast::Module& module, std::vector<const ast::Module*>& users) {
  if (std::find(finished_.begin(), finished_.end(), &module) != finished_.end()) {
    return;
  }
  std::vector<const ast::Name*> names = uses_[&module].extended;
  for (const ast::Name* name : uses_[&module].instantiated) {
    // A module may be given a nested one by a module that it extends.
    if (std::none_of(modules_.begin(), modules_.end(),
                     [&](const ast::Module& other) { return has_nested(other, name->text); })) {
      load_extended(find(*name));
      names.push_back(name);
    }
  }
  users.push_back(&module);
  for (const ast::Name* name : names) {
    const ast::Module& used = find(*name);
    if (const auto first = std::find(users.begin(), users.end(), &used); first != users.end()) {
      std::string cycle;
      std::for_each(first, users.end(), [&](auto* user) { cycle += user->name.text + " uses "; });
      throw SourceError(name->span, "modules use each other in a cycle: " + cycle + name->text);
    }
    if (users.size() == kMaxModuleDepth) {
      throw SourceError(name->span, "modules use one another more than 200 deep");
    }
    load_instantiated(used, users);
  }
  users.pop_back();
  finished_.push_back(&module);
}

bool Modules::is_library(const ast::Module& module) const { return library_.contains(&module); }

std::uint64_t Modules::hash() const {
  std::uint64_t hash = 0;
  for (const ast::Module& module : modules_) {
    hash = scramble(hash + std::hash<std::string>()(module.source->text));
  }
  return hash;
}

bool Modules::may_test_enabledness(const ast::Module& module) const {
  const auto is_test = [](const std::string& word) {
    return word == "ENABLED" || word == "WF_" || word == "SF_";
  };
  std::set<const ast::Module*> seen{&module};
  for (std::vector pending{&module}; !pending.empty();) {
    const ast::Module& next = *pending.back();
    pending.pop_back();
    const auto uses = uses_.find(&next);
    if (uses == uses_.end() ||
        std::any_of(next.identifiers.begin(), next.identifiers.end(), is_test)) {
      return true;
    }
    for (const auto* names : {&uses->second.extended, &uses->second.instantiated}) {
      for (const ast::Name* name : *names) {
        const auto used = by_name_.find(name->text);
        if (used != by_name_.end() && seen.insert(used->second).second) {
          pending.push_back(used->second);
        }
      }
    }
  }
  return false;
}

void Modules::reserve_texts(ValueStore& store) const {
  for (const ast::Module& module : modules_) {
    for (const std::string& text : module.identifiers) {
      store.reserve(text);
    }
  }
  for (const ast::Module* module : finished_) {
    for (const std::string& text : module->strings) {
      store.reserve(text);
    }
  }
}

}  // namespace assay::checker
