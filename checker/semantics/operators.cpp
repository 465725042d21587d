#include "checker/semantics/operators.hpp"

#include <algorithm>
#include <set>
#include <unordered_set>

namespace assay::checker {
namespace {

std::vector<std::size_t> variables_of(const Definition& definition) {
  std::set<std::size_t> variables;
  std::unordered_set<const Definition*> seen{&definition};
  for (std::vector<const Definition*> pending{&definition}; !pending.empty();) {
    const Definition* next = pending.back();
    pending.pop_back();
    variables.insert(next->variables.begin(), next->variables.end());
    std::copy_if(next->callees.begin(), next->callees.end(), std::back_inserter(pending),
                 [&](const Definition* callee) { return seen.insert(callee).second; });
  }
  return {variables.begin(), variables.end()};
}

Action describe_action(const Definition& definition) {
  Action action{describe_operator(definition), definition.other_names};
  action.level = Level::Action;
  for (std::size_t start = 0; start < definition.name.size();) {
    action.names.push_back(definition.name.substr(start));
    start = std::min(definition.name.find('!', start), definition.name.size()) + 1;
  }
  return action;
}

}  // namespace

Operator describe_operator(const Definition& definition) {
  Operator op{definition.name,          {},         definition.level, definition.span,
              variables_of(definition), &definition};
  for (const Parameter& parameter : definition.parameters) {
    op.parameters.push_back(parameter.name);
  }
  return op;
}

void find_actions(Program& program) {
  std::unordered_set<const Node*> seen;
  for (std::vector<const Node*> pending{program.next->definition->body}; !pending.empty();) {
    const Node* node = pending.back();
    pending.pop_back();
    if (!seen.insert(node).second) {
      continue;
    }
    pending.insert(pending.end(), node->branches.rbegin(), node->branches.rend());
    const Definition* callee = node->callee;
    if (callee == nullptr) {
      continue;
    }
    pending.push_back(callee->body);
    if (node->level == Level::Action && callee->action == Definition::kNoAction &&
        callee->name != "LAMBDA") {
      callee->action = program.actions.size();
      program.actions.push_back(describe_action(*callee));
    }
  }
}

}  // namespace assay::checker
