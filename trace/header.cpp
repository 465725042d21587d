// Applies a trace's header to a config.

#include <algorithm>

#include "checker/evaluator.hpp"
#include "trace/binding.hpp"
#include "trace/match.hpp"
#include "trace/validate.hpp"

namespace assay::trace {
namespace {

using checker::Config;
using checker::ConfigValue;
using Kind = ConfigValue::Kind;

/// As much of `value` as tells the kinds of its parts.
ConfigValue shape_of(checker::Value value) {
  switch (value.kind()) {
    case checker::Kind::Boolean:
      return {Kind::Boolean};
    case checker::Kind::Integer:
      return {Kind::Integer};
    case checker::Kind::String:
      return {Kind::String, 0, std::string(value.text())};
    case checker::Kind::ModelValue:
      return {Kind::ModelValue, 0, std::string(value.text())};
    case checker::Kind::LargeSet:
      return {Kind::Set};
    default:
      break;
  }
  ConfigValue shape{value.kind() == checker::Kind::Set ? Kind::Set
                    : value.is_sequence()              ? Kind::Tuple
                                                       : Kind::Record};
  for (std::size_t index = 0; index < value.size(); ++index) {
    if (shape.kind == Kind::Record) shape.elements.push_back(shape_of(value.key(index)));
    shape.elements.push_back(shape_of(value.elements()[index]));
  }
  return shape;
}

bool can_spell(const Pattern& json, Kind kind) {
  switch (json.kind) {
    case Pattern::Kind::Boolean:
      return kind == Kind::Boolean || kind == Kind::ModelValue;
    case Pattern::Kind::Integer:
      return kind == Kind::Integer || kind == Kind::ModelValue;
    case Pattern::Kind::String:
      return kind == Kind::String || kind == Kind::ModelValue;
    case Pattern::Kind::Array:
      return kind == Kind::Set || kind == Kind::Tuple;
    default:
      return kind == Kind::Record || kind == Kind::Tuple;
  }
}

/// Which of every `stride`th element of `like`, from `first`, best tells how to read `json`.
const ConfigValue* example_for(const Pattern& json, const ConfigValue* like, std::size_t first,
                               std::size_t stride) {
  const ConfigValue* best = nullptr;
  for (std::size_t index = first; like != nullptr && index < like->elements.size();
       index += stride) {
    const ConfigValue& element = like->elements[index];
    if (!can_spell(json, element.kind)) continue;
    if (best == nullptr || (!json.text.empty() && element.text == json.text)) best = &element;
  }
  return best;
}

ConfigValue read_as(const Pattern& json, const ConfigValue* like);

ConfigValue read_array(const Pattern& json, const ConfigValue* like) {
  static const ConfigValue model_value{Kind::ModelValue};
  ConfigValue value{like != nullptr ? like->kind : Kind::Set};
  for (const Pattern& item : json.items) {
    const bool no_example =
        like != nullptr && like->elements.empty() && item.kind == Pattern::Kind::String;
    value.elements.push_back(
        read_as(item, no_example ? &model_value : example_for(item, like, 0, 1)));
  }
  return value;
}

ConfigValue read_object(const Pattern& json, const ConfigValue* like) {
  const bool record = like != nullptr && like->kind == Kind::Record;
  const bool numbered = like != nullptr && !like->elements.empty() &&
                        (!record || like->elements[0].kind == Kind::Integer);
  ConfigValue value{Kind::Record};
  for (std::size_t index = 0; index < json.items.size(); ++index) {
    const auto number = numbered ? integer_in(json.keys[index]) : std::nullopt;
    const Pattern key = number ? Pattern{Pattern::Kind::Integer, *number}
                               : Pattern{Pattern::Kind::String, 0, json.keys[index]};
    const ConfigValue* known = record ? example_for(key, like, 0, 2) : nullptr;
    const Pattern& item = json.items[index];
    const bool same_field =
        known != nullptr && known->text == key.text && can_spell(item, known[1].kind);
    value.elements.push_back(read_as(key, known));
    value.elements.push_back(read_as(
        item, same_field ? &known[1] : example_for(item, like, record ? 1 : 0, record ? 2 : 1)));
  }
  return value;
}

/// With nothing to go by, a string is a string and an array a set.
ConfigValue read_as(const Pattern& json, const ConfigValue* like) {
  switch (json.kind) {
    case Pattern::Kind::Boolean:
      return {Kind::Boolean, json.number};
    case Pattern::Kind::Integer:
      return {Kind::Integer, json.number};
    case Pattern::Kind::String:
      return {like != nullptr ? like->kind : Kind::String, 0, json.text};
    case Pattern::Kind::Array:
      return read_array(json, like);
    case Pattern::Kind::Object:
      return read_object(json, like);
    default:
      throw std::invalid_argument("a constant needs a value, not the pattern " +
                                  to_string(json, 60));
  }
}

/// Replaces constants of a config, one at a time.
class ConstantEditor {
 public:
  ConstantEditor(const std::filesystem::path& spec, const Config& config,
                 const checker::LoadOptions& options)
      : spec_(spec), original_(config), options_(options) {}

  void replace(Config& config, const Observation& constant) {
    const auto named = [&](const auto& entry) {
      return entry.name.text == constant.path && entry.module.empty();
    };
    const auto assigned = std::find_if(config.assignments.begin(), config.assignments.end(), named);
    if (assigned != config.assignments.end()) {
      assigned->value = read_like(constant, assigned->value);
    } else if (std::erase_if(config.overrides, named) > 0) {
      config.assignments.push_back({{constant.path}, read_like(constant, computed(constant.path))});
    } else {
      require_declared(constant.path);
      config.assignments.push_back({{constant.path}, read_as(constant.value, nullptr)});
    }
  }

 private:
  static ConfigValue read_like(const Observation& constant, const ConfigValue& like) {
    if (!can_spell(constant.value, like.kind)) {
      throw std::invalid_argument("the constant " + constant.path + " is given " +
                                  to_string(constant.value, 60) +
                                  ", but the config gives it another kind of value");
    }
    return read_as(constant.value, &like);
  }

  /// The shape of the value that the config's `name <- Definition` gives.
  ConfigValue computed(const std::string& name) {
    if (!model_) model_.emplace(spec_, original_, options_);
    return shape_of(checker::Evaluator(*model_).evaluate(name));
  }

  void require_declared(const std::string& name) const {
    std::vector<std::string> declared;
    for (const auto& constant : checker::outline(spec_, options_).constants)
      declared.push_back(constant.name);
    if (std::count(declared.begin(), declared.end(), name) == 0) {
      throw std::invalid_argument("unknown constant " + name + "; the model has " +
                                  listed(declared));
    }
  }

  const std::filesystem::path& spec_;
  Config original_;
  const checker::LoadOptions& options_;
  std::optional<checker::Model> model_;
};

}  // namespace

checker::Model load_model(const std::filesystem::path& spec, Config config, const Trace& trace,
                          const checker::LoadOptions& options) {
  config.symmetry.reset();
  config.view.reset();
  config.constraints.clear();
  config.action_constraints.clear();
  try {
    ConstantEditor editor(spec, config, options);
    for (const Observation& constant : trace.header.constants) editor.replace(config, constant);
  } catch (const std::invalid_argument& fault) {
    throw TraceError(trace.file, trace.header.line, fault.what());
  }
  if (!trace.header.init.empty()) config.init = {trace.header.init};
  return {spec, config, options};
}

}  // namespace assay::trace
