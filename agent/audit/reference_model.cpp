#include "agent/audit/reference_model.hpp"

#include <algorithm>

#include "agent/text.hpp"

namespace assay::agent {

using workspace::InputError;

namespace {

void check_constants(const checker::Outline& outline, const Constants& constants) {
  std::vector<std::string> declared;
  for (const checker::ConstantDeclaration& constant : outline.constants) {
    declared.push_back(constant.name);
    if (!constants.contains(constant.name)) {
      throw InputError("model.json: `constants` gives no value for " + constant.name);
    }
  }
  for (const auto& constant : constants) {
    if (!contains(declared, constant.first)) {
      throw InputError(constant.first + " is given a value, but the model declares no such " +
                       "CONSTANT; it declares: " + joined(declared));
    }
  }
}

}  // namespace

std::string config_text(const Constants& constants, const std::vector<Property>& properties) {
  const bool needs_fairness = std::any_of(properties.begin(), properties.end(), [](const auto& p) {
    return p.kind == Property::Kind::Liveness;
  });
  std::string text = needs_fairness ? "SPECIFICATION Spec\n" : "INIT Init\nNEXT Next\n";
  text += "CHECK_DEADLOCK FALSE\n";
  for (const auto& [name, value] : constants) {
    text.append("CONSTANT ").append(name).append(" = ").append(value).append("\n");
  }
  for (const Property& property : properties) {
    if (property.kind != Property::Kind::Goal) {
      text += property.kind == Property::Kind::Invariant ? "INVARIANT " : "PROPERTY ";
      text += property.name + "\n";
    }
  }
  return text;
}

checker::Model load_model(const ModelSheet& sheet, const Constants& constants,
                          const std::vector<Property>& properties) {
  checker::LoadOptions options;
  options.confined = true;
  check_constants(checker::outline(sheet.module, options), constants);
  const auto config =
      checker::make_source("the config made from model.json", config_text(constants, properties));
  return {sheet.module, checker::parse_config(config), options};
}

checker::Operator state_predicate(const checker::Model& model, const std::string& name) {
  auto found = model.find_operator(name);
  if (!found) {
    throw InputError("model.json names " + name + ", which the model does not define");
  }
  if (!found->parameters.empty() || found->level != checker::Level::State) {
    throw InputError(checker::describe(
        found->span, name + " must be a state predicate: no parameters, no primes, nothing "
                            "temporal, and at least one variable"));
  }
  return std::move(*found);
}

std::vector<bool> mark_actions(const checker::Model& model, const std::vector<std::string>& names) {
  std::vector<bool> marks(model.actions().size());
  for (const std::string& name : names) {
    for (const std::size_t action : model.find_actions(name)) {
      marks[action] = true;
    }
  }
  return marks;
}

}  // namespace assay::agent
