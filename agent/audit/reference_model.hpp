#pragma once

#include <string>
#include <vector>

#include "agent/audit/documents/model_sheet.hpp"
#include "checker/model.hpp"

namespace assay::agent {

/// The config that Assay writes for the model: only constants and properties, so that nothing in it
/// can prune a search or override a definition. Goals are not a config's business.
std::string config_text(const Constants& constants, const std::vector<Property>& properties);

/// Loads the agent's model, confined to its folder. Throws `InputError` if `constants` are not just
/// those that it declares, and `ModelError`.
checker::Model load_model(const ModelSheet& sheet, const Constants& constants,
                          const std::vector<Property>& properties = {});

/// The state predicate `name`. Throws `InputError` if the model has none of that name.
checker::Operator state_predicate(const checker::Model& model, const std::string& name);

/// For each of the model's actions, whether it answers to one of `names`.
std::vector<bool> mark_actions(const checker::Model& model, const std::vector<std::string>& names);

}  // namespace assay::agent
