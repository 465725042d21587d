#include "checker/search/plan.hpp"

#include <algorithm>

namespace assay::checker {
namespace {

constexpr std::size_t kMemoBytes = std::size_t{256} << 20U;

void mark_actions(const Model& model, const std::string& name, std::vector<bool>& marks) {
  const auto found = model.find_actions(name);
  if (found.empty()) {
    std::string known;
    for (const Action& action : model.actions()) {
      known += (known.empty() ? "" : ", ") + action.name;
    }
    throw ModelError(Fault::Config,
                     name + " is not an action that Next passes through; those are " + known);
  }
  for (const std::size_t action : found) {
    marks[action] = true;
  }
}

Plan::Target resolve(const Model& model, const Goal& goal) {
  const auto op = model.find_operator(goal.predicate);
  if (!op || !op->parameters.empty() || op->level > Level::State) {
    throw ModelError(
        Fault::Config,
        "the goal " + goal.predicate + " is not a state predicate of the model without parameters");
  }
  Plan::Target target{{goal.predicate, op->span, op->level, op->definition},
                      std::vector<bool>(model.actions().size())};
  for (const std::string& name : goal.environment) {
    mark_actions(model, name, target.is_environment);
  }
  return target;
}

}  // namespace

Plan::Plan(const Model& model, const SearchOptions& options)
    : model(model),
      program(model.program()),
      options(options),
      variables(model.variables().size()),
      width(variables + options.budgets.size()),
      stride(std::max<std::size_t>(width, 1)),
      workers(program.is_sequential || options.observer != nullptr ? 1
                                                                   : std::max(options.workers, 1U)),
      check_deadlock(options.check_deadlock.value_or(program.config.check_deadlock.value_or(true))),
      tracks_actions(!options.budgets.empty() || !options.goals.empty() || options.count_actions),
      memo_bytes((options.max_memory == 0
                      ? kMemoBytes
                      : std::min<std::size_t>(kMemoBytes, options.max_memory / 16)) /
                 workers) {
  for (const auto& [name, limit] : options.budgets) {
    Budget& budget = budgets.emplace_back(Budget{limit, std::vector<bool>(model.actions().size())});
    mark_actions(model, name, budget.covers);
  }
  for (const Goal& goal : options.goals) {
    goals.push_back(resolve(model, goal));
  }
}

Cut Plan::reached_limit() const {
  if (options.stop != nullptr && options.stop->load(std::memory_order_relaxed)) {
    return Cut::Stopped;
  }
  const bool is_late = options.time_limit.count() != 0 &&
                       std::chrono::steady_clock::now() - start >= options.time_limit;
  return is_late ? Cut::Time : Cut::None;
}

void Plan::check_limits() const {
  if (const Cut cut = reached_limit(); cut != Cut::None) {
    throw Interrupted(cut);
  }
}

double Plan::seconds() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace assay::checker
