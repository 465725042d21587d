#include "checker/semantics/configure.hpp"

#include <algorithm>
#include <unordered_set>

#include "checker/semantics/compiler.hpp"
#include "checker/semantics/formulas.hpp"
#include "checker/semantics/operators.hpp"
#include "checker/syntax/parser.hpp"

namespace assay::checker {
namespace {

using BindingKind = Binding::Kind;

constexpr std::size_t kMaxSymmetry = 50'000;

Value to_value(ValueStore& store, const ConfigValue& given) {
  std::vector<Value> parts;
  for (const ConfigValue& element : given.elements) {
    parts.push_back(to_value(store, element));
  }
  switch (given.kind) {
    case ConfigValue::Kind::Integer:
      return store.integer(given.number);
    case ConfigValue::Kind::Boolean:
      return Value::boolean(given.number != 0);
    case ConfigValue::Kind::String:
      return store.string(given.text);
    case ConfigValue::Kind::ModelValue:
      return store.model_value(given.text);
    case ConfigValue::Kind::Set:
      return store.set(parts);
    case ConfigValue::Kind::Tuple:
      return store.sequence(parts);
    case ConfigValue::Kind::Record:
      break;
  }
  std::vector<std::pair<Value, Value>> entries;
  for (std::size_t i = 0; i + 1 < parts.size(); i += 2) {
    entries.emplace_back(parts[i], parts[i + 1]);
  }
  return store.function(std::move(entries));
}

/// The group that `generators` generate, each member a function on every value that one moves.
std::vector<Value> close_group(ValueStore& store, std::span<const Value> generators) {
  std::vector<Value> moved;
  for (const Value generator : generators) {
    const auto images = to_function(generator).values();
    const bool on_model_values = std::all_of(images.begin(), images.end(),
                                             [](Value v) { return v.kind() == Kind::ModelValue; });
    if (!on_model_values || (!images.empty() && store.set(images) != generator.object().domain)) {
      expected("a permutation of model values", generator);
    }
    moved.insert(moved.end(), images.begin(), images.end());
  }
  std::unordered_set<Value> distinct(moved.begin(), moved.end());
  moved.assign(distinct.begin(), distinct.end());
  // Model values of different types do not compare, so a member is a sequence of their images.
  std::sort(moved.begin(), moved.end(), [](Value a, Value b) { return a.text() < b.text(); });
  Heap heap(store);
  std::vector<Value> group{store.sequence(moved)};
  distinct = {group[0]};
  for (std::size_t i = 0; i < group.size(); ++i) {
    for (const Value generator : generators) {
      heap.clear();
      Object* next = heap.make(Kind::Function, moved.size());
      std::transform(group[i].values().begin(), group[i].values().end(), next->items(),
                     [&](Value v) { return generator.at(v) ? generator.at(v) : v; });
      if (const Value member = store.intern(Value::temporary(next));
          distinct.insert(member).second) {
        group.push_back(member);
      }
    }
    if (group.size() > kMaxSymmetry) {
      throw ValueError("the symmetry has more than 50000 permutations");
    }
  }
  return group;
}

class Configurer {
 public:
  explicit Configurer(Program& program)
      : program_(program), config_(program.config), compiler_(*program.compiler) {}

  void run() {
    give_values();
    replace_operators();
    check_constants();
    compiler_.check_all();
    check_replacement_levels();
    for (const Term& term : compiler_.names().root().module->assumptions) {
      program_.assumptions.push_back(assumption(term));
    }
    compute_eager_constants();
    define_checks();
    define_behaviour();
    set_symmetry();
    program_.loaded_registers = program_.run.registers;
    program_.store.seal();
  }

 private:
  /// What `name` means in the root module, or in `module` if that is given.
  Binding* find(const ConfigName& name, const std::string& module) {
    if (module.empty()) {
      return compiler_.find_in_root(name.text);
    }
    for (const ModuleScope& scope : compiler_.names().module_scopes()) {
      if (const auto entry = scope.names.find(name.text);
          scope.module->name.text == module && entry != scope.names.end()) {
        Binding* binding = entry->second.binding;
        while (binding->kind == BindingKind::Alias) {
          binding = binding->target;
        }
        return binding;
      }
    }
    misconfigured(name.span, "the spec uses no module " + module + " that defines " + name.text);
  }

  Binding& require(const ConfigName& name, const std::string& module = {}) {
    Binding* binding = find(name, module);
    if (binding == nullptr) {
      const ast::Module& root = *compiler_.names().root().module->module;
      const std::string note = missing_translation(root);
      misconfigured(name.span, "the config names " + name.text + ", which module " +
                                   root.name.text + " does not define" +
                                   (note.empty() ? "" : ". " + note));
    }
    if (binding->kind == BindingKind::Variable || binding->kind == BindingKind::Instance) {
      misconfigured(name.span, name.text + " is not a constant or a definition");
    }
    return *binding;
  }

  void replace(Binding& original, Binding& replacement, const ConfigName& name,
               const std::string& module) {
    if (name.text.find('!') != std::string::npos && name.text != "!!") {
      original.replacement = &replacement;
    } else {
      compiler_.replace(original, replacement, !module.empty());
    }
  }

  Value value_of(const Assignment& assignment, const ConfigValue& given) {
    try {
      return to_value(program_.store, given);
    } catch (const ValueError& error) {
      misconfigured(assignment.name.span, error.what());
    }
  }

  void give_values() {
    for (const Assignment& assignment : config_.assignments) {
      const Value value = value_of(assignment, assignment.value);
      program_.constants_hash = scramble(program_.constants_hash + value.hash());
      // TLC lets a config give a value to a name that the spec does not have.
      if (find(assignment.name, assignment.module) == nullptr) {
        continue;
      }
      Binding& original = require(assignment.name, assignment.module);
      Binding& given = original.arity != 0 ? table(original, assignment)
                                           : compiler_.names().make({.kind = BindingKind::Value,
                                                                     .name = original.name,
                                                                     .span = assignment.name.span,
                                                                     .value = value});
      replace(original, given, assignment.name, assignment.module);
    }
  }

  /// The operator that the config's lines `name(arguments) = value` describe.
  Binding& table(const Binding& original, const Assignment& any_row) {
    const Span& span = any_row.name.span;
    const auto literal = [&](const ConfigValue& given) {
      return compiler_.add(make_literal(value_of(any_row, given)), span);
    };
    return compiler_.define_operator(original, [&](const Nodes& parameters) {
      Nodes arms;
      for (const Assignment& row : config_.assignments) {
        if (row.name.text != any_row.name.text) {
          continue;
        }
        if (row.arguments.empty() && original.kind != BindingKind::Constant) {
          return literal(row.value);
        }
        if (row.arguments.size() != parameters.size()) {
          misconfigured(row.name.span,
                        row.name.text + " takes " + count_of(parameters.size(), "argument"));
        }
        Nodes tests;
        for (std::size_t i = 0; i < parameters.size(); ++i) {
          tests.push_back(
              compiler_.add(make_equal(parameters[i], literal(row.arguments[i])), span));
        }
        arms.push_back(compiler_.add(make_and(tests), span));
        arms.push_back(literal(row.value));
      }
      arms.push_back(compiler_.add(
          make_failure("the config gives " + any_row.name.text + " no value for these arguments"),
          span));
      return compiler_.add(make_case(arms), span);
    });
  }

  void replace_operators() {
    for (const Override& change : config_.overrides) {
      Binding& original = require(change.name, change.module);
      Binding* replacement = &require(change.replacement);
      if (replacement != &original &&
          std::any_of(config_.overrides.begin(), config_.overrides.end(), [&](const Override& o) {
            return o.module.empty() && o.name.text == change.replacement.text;
          })) {
        misconfigured(change.replacement.span,
                      change.replacement.text + " is itself replaced, so cannot replace another");
      }
      replacement = &compiler_.effective(*replacement, true);
      if (replacement->kind == BindingKind::Constant) {
        misconfigured(change.replacement.span, change.replacement.text + " has no value");
      }
      if (replacement->arity != original.arity) {
        misconfigured(change.name.span, change.name.text + " takes " +
                                            count_of(original.arity, "argument") + ", but " +
                                            change.replacement.text + " takes " +
                                            std::to_string(replacement->arity));
      }
      replace(original, *replacement, change.name, change.module);
    }
  }

  void check_constants() {
    for (const Binding* declared : compiler_.names().root().module->declared) {
      if (declared->kind == BindingKind::Constant && declared->replacement == nullptr) {
        const std::string name(declared->name);
        misconfigured(declared->span, "the config gives the constant " + name +
                                          " no value; add CONSTANT " + name +
                                          (declared->arity == 0 ? " = ..." : " <- ..."));
      }
    }
  }

  void check_replacement_levels() {
    for (const Override& change : config_.overrides) {
      const Binding& original = require(change.name, change.module);
      if (original.kind == BindingKind::Constant && original.arity == 0 &&
          compiler_.find_definition(change.name.text)->level != Level::Constant) {
        misconfigured(change.replacement.span,
                      "the constant " + change.name.text + " cannot be replaced by " +
                          change.replacement.text + ", which is not constant");
      }
    }
  }

  Predicate assumption(const Term& term) {
    Predicate predicate = compiler_.define(term);
    if (predicate.definition->level != Level::Constant) {
      throw SourceError(predicate.span, "an ASSUME cannot mention variables");
    }
    for (const ast::Unit& unit : term.scope.module->module->units) {
      if (&unit.body == term.expr) {
        predicate.name = unit.name.text;
      }
    }
    return predicate;
  }

  void compute_eager_constants() {
    Context context(program_);
    for (const Definition* definition : compiler_.eager_constants()) {
      try {
        context.begin(nullptr, nullptr);
        program_.constants_hash =
            scramble(program_.constants_hash + checker::value_of(context, *definition).hash());
      } catch (const EvalError&) {
        continue;  // It fails again where it is used.
      }
    }
  }

  Term term_of(const ConfigName& name) {
    if (const int arity = require(name).arity; arity != 0) {
      misconfigured(name.span, name.text + " takes " + count_of(arity, "argument") +
                                   ", but the config can name only an operator that takes none");
    }
    return compiler_.root_term(name.text, name.span);
  }

  Predicate predicate(const ConfigName& name, Level most, const std::string& role) {
    Predicate result = compiler_.define(term_of(name));
    result.name = name.text;
    result.span = require(name).span;
    if (result.level > most) {
      misconfigured(result.span, name.text + " cannot be " + role + ", because it " +
                                     (result.level == Level::Temporal ? "is a temporal formula"
                                      : result.level == Level::Action ? "has primes"
                                                                      : "reads variables"));
    }
    return result;
  }

  std::vector<Predicate> predicates(const std::vector<ConfigName>& names, Level most,
                                    const std::string& role) {
    std::vector<Predicate> result;
    result.reserve(names.size());
    for (const ConfigName& name : names) {
      result.push_back(predicate(name, most, role));
    }
    return result;
  }

  void define_checks() {
    program_.invariants = predicates(config_.invariants, Level::State, "an INVARIANT");
    program_.constraints = predicates(config_.constraints, Level::State, "a CONSTRAINT");
    program_.action_constraints =
        predicates(config_.action_constraints, Level::Action, "an ACTION_CONSTRAINT");
    program_.postconditions = predicates(config_.postconditions, Level::State, "a POSTCONDITION");
    if (config_.view) {
      program_.view = predicate(*config_.view, Level::State, "a VIEW");
    }
    if (config_.alias) {
      program_.alias = predicate(*config_.alias, Level::Action, "an ALIAS");
    }
    if (config_.periodic || !config_.possible.empty()) {
      misconfigured((config_.periodic ? *config_.periodic : config_.possible[0]).span,
                    "_PERIODIC and _POSSIBLE are not supported");
    }
    for (const ConfigName& name : config_.properties) {
      add_property(program_, term_of(name), name.text);
    }
  }

  /// An INIT beside a SPECIFICATION is refused in a `.cfg`; one with no place was put there by a
  /// caller, to replace the specification's.
  void define_behaviour() {
    if (config_.specification) {
      if (config_.next || (config_.init && config_.init->span.source != nullptr)) {
        misconfigured(config_.specification->span,
                      "a config has either SPECIFICATION, or INIT and NEXT");
      }
      add_specification(program_, term_of(*config_.specification), config_.specification->text);
    } else if (config_.next) {
      program_.next = predicate(*config_.next, Level::Action, "NEXT");
    }
    if (config_.init) {
      program_.init = predicate(*config_.init, Level::State, "INIT");
    }
    if (!program_.init && program_.outline.variables.empty()) {
      program_.next.reset();
    }
    if (program_.init.has_value() != program_.next.has_value()) {
      const auto& name = config_.specification ? config_.specification
                                               : (config_.init ? config_.init : config_.next);
      misconfigured(name->span, program_.init
                                    ? "there is no next-state action: give NEXT, or `[][Next]_vars`"
                                    : "there is no initial predicate");
    }
    if (program_.next) {
      find_actions(program_);
    }
  }

  void set_symmetry() {
    if (!config_.symmetry) {
      return;
    }
    const Predicate symmetry = predicate(*config_.symmetry, Level::Constant, "a SYMMETRY");
    Context context(program_);
    context.begin(nullptr, nullptr);
    try {
      const Value generators =
          program_.store.intern(checker::value_of(context, *symmetry.definition));
      const std::vector<Value> group = close_group(program_.store, listed(generators));
      // Merging symmetric states can hide a cycle that breaks a temporal property, or invent one.
      if (group.size() > 1 && program_.temporal_properties.empty()) {
        program_.store.set_symmetry(group);
      }
    } catch (const ValueError& error) {
      misconfigured(symmetry.span, error.what());
    }
  }

  Program& program_;
  const Config& config_;
  Compiler& compiler_;
};

}  // namespace

void misconfigured(const Span& span, const std::string& cause) {
  throw ModelError(Fault::Config, describe(span, cause));
}

void configure(Program& program) { Configurer(program).run(); }

}  // namespace assay::checker
