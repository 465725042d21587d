#include "checker/export/json.hpp"

#include <nlohmann/json.hpp>

#include "checker/export/text.hpp"

namespace assay::checker {
namespace {

using Json = nlohmann::ordered_json;

std::string bare_text(Value value) {
  return value.kind() == Kind::String ? std::string(value.text()) : to_string(value);
}

Json array_of(std::span<const Value> values, Json (*convert)(Value)) {
  Json array = Json::array();
  for (const Value value : values) array.push_back(convert(value));
  return array;
}

Json object_of(Value function, Json (*convert)(Value)) {
  Json object = Json::object();
  for (std::size_t index = 0; index < function.size(); ++index) {
    object[bare_text(function.key(index))] = convert(function.values()[index]);
  }
  return object;
}

Json object_of(const std::vector<Argument>& fields, Json (*convert)(Value)) {
  Json object = Json::object();
  for (const Argument& field : fields) {
    if (field.value) object[field.name] = convert(field.value);
  }
  return object;
}

Json names_of(const std::vector<Argument>& fields) {
  Json names = Json::array();
  for (const Argument& field : fields) names.push_back(field.name);
  return names;
}

Json itf_value(Value value) {
  if (value.kind() == Kind::Integer) return {{"#bigint", to_string(value)}};
  if (value.kind() == Kind::Set) return {{"#set", array_of(value.elements(), itf_value)}};
  if (value.kind() == Kind::LargeSet) return {{"#unserializable", to_string(value)}};
  if (value.kind() != Kind::Function) return json_of(value);
  if (value.is_sequence()) return array_of(value.values(), itf_value);
  bool record = value.is_record();
  Json entries = Json::array();
  for (std::size_t index = 0; index < value.size(); ++index) {
    record = record && !value.key(index).text().starts_with('#');
    entries.push_back(Json::array({itf_value(value.key(index)), itf_value(value.values()[index])}));
  }
  if (!record) return {{"#map", std::move(entries)}};
  Json object = Json::object();
  for (Json& entry : entries) object[entry[0].get<std::string>()] = std::move(entry[1]);
  return object;
}

Json lasso_of(const Counterexample& trace) {
  return trace.lasso_start ? Json(*trace.lasso_start) : Json();
}

}  // namespace

Json json_of(Value value) {
  switch (value.kind()) {
    case Kind::Boolean:
      return value.as_boolean();
    case Kind::Integer:
      return value.as_integer();
    case Kind::Set:
      return array_of(value.elements(), json_of);
    case Kind::Function:
      return value.is_sequence() ? array_of(value.values(), json_of) : object_of(value, json_of);
    default:
      return bare_text(value);
  }
}

Json json_of(const Model& model, const Counterexample& trace) {
  Json steps = Json::array();
  for (const Step& step : trace.steps) {
    Json state = Json::object();
    for (std::size_t index = 0; index < step.state.size(); ++index) {
      if (step.state[index]) state[model.variables()[index]] = json_of(step.state[index]);
    }
    steps.push_back({{"action", step.action.name},
                     {"args", object_of(step.action.arguments, json_of)},
                     {"state", std::move(state)}});
  }
  if (model.config().alias) {
    std::size_t index = 0;
    for (const auto& shown : shown_states(model, trace)) {
      steps[index++]["alias"] = object_of(shown, json_of);
    }
  }
  return steps;
}

Json json_of(const Model* model, const SearchResult& result) {
  Json object{{"format", 1},
              {"verdict", to_string(result.verdict)},
              {"violated", result.violated.empty() ? Json() : Json(result.violated)},
              {"distinct", result.distinct},
              {"generated", result.generated},
              {"depth", result.depth},
              {"trace", model != nullptr ? json_of(*model, result.trace) : Json::array()},
              {"message", result.message},
              {"lasso", lasso_of(result.trace)}};
  if (model == nullptr) return object;
  object["cut"] = result.cut == Cut::None ? Json() : Json(to_string(result.cut));
  object["behaviours"] = result.behaviours;
  object["pruned"] = result.pruned_by_constraints;
  object["never_fired"] = result.never_fired;
  object["collision_chance"] = result.collision_chance;
  object["seconds"] = result.seconds;
  for (const Violation& violation : result.further) {
    object["further"].push_back({{"verdict", to_string(violation.verdict)},
                                 {"violated", violation.violated},
                                 {"trace", json_of(*model, violation.trace)},
                                 {"lasso", lasso_of(violation.trace)}});
  }
  for (std::size_t index = 0; index < result.action_counts.size(); ++index) {
    const Action& action = model->actions()[index];
    object["coverage"].push_back({{"action", action.name},
                                  {"place", action.span.place()},
                                  {"steps", result.action_counts[index]}});
  }
  for (const Cost& cost : result.costs) {
    object["profile"]["parts"].push_back({{"name", cost.name},
                                          {"place", cost.span.place()},
                                          {"evaluations", cost.evaluations},
                                          {"seconds", cost.seconds}});
  }
  for (const Cost& cost : result.hot_expressions) {
    object["profile"]["expressions"].push_back(
        {{"place", cost.span.place()}, {"evaluations", cost.evaluations}});
  }
  return object;
}

Json tlc_json(const Model& model, const Counterexample& trace) {
  const auto shown = shown_states(model, trace);
  Json states = Json::array();
  Json actions = Json::array();
  for (std::size_t index = 0; index < shown.size(); ++index) {
    states.push_back(Json::array({index + 1, object_of(shown[index], json_of)}));
    if (index == 0) continue;
    const ActionCall& call = trace.steps[index].action;
    const Json action{{"name", call.name},
                      {"context", object_of(call.arguments, json_of)},
                      {"parameters", names_of(call.arguments)}};
    actions.push_back(Json::array({states[index - 1], action, states[index]}));
  }
  if (trace.lasso_start) {
    const Json action{{"name", *trace.lasso_start + 1 == shown.size() ? "Stuttering" : "Next"}};
    actions.push_back(Json::array({states.back(), action, states[*trace.lasso_start]}));
  }
  return {{"counterexample", {{"action", std::move(actions)}, {"state", std::move(states)}}},
          {"vars", shown.empty() ? Json::array() : names_of(shown.front())}};
}

Json itf_json(const Model& model, const Counterexample& trace) {
  const auto shown = shown_states(model, trace);
  Json states = Json::array();
  for (std::size_t index = 0; index < shown.size(); ++index) {
    Json state{{"#meta", {{"index", index}, {"action", describe(trace.steps[index].action)}}}};
    state.update(object_of(shown[index], itf_value));
    states.push_back(std::move(state));
  }
  Json object{{"#meta", {{"format", "ITF"}, {"source", model.outline().module + ".tla"}}},
              {"vars", shown.empty() ? Json::array() : names_of(shown.front())},
              {"states", std::move(states)}};
  if (trace.lasso_start) object["loop"] = *trace.lasso_start;
  return object;
}

}  // namespace assay::checker
