#include "agent/audit/scenario_search.hpp"

#include <algorithm>

#include "agent/audit/reference_model.hpp"
#include "agent/text.hpp"
#include "checker/liveness/check.hpp"
#include "workspace/progress.hpp"

namespace assay::agent {

using checker::SearchResult;
using checker::Verdict;
using workspace::SearchRecord;

namespace {

constexpr std::chrono::minutes kSearchLimit{4};
constexpr std::uint64_t kSearchMemory = std::uint64_t{4} << 30U;
constexpr std::size_t kValueBytes = 2000;

workspace::ActionCall record_of(const checker::ActionCall& call) {
  workspace::ActionCall record{call.name, {}};
  for (const checker::Argument& argument : call.arguments) {
    if (argument.value) {
      record.args.emplace_back(argument.name, checker::to_string(argument.value, kValueBytes));
    }
  }
  return record;
}

workspace::Counterexample record_of(const checker::Counterexample& trace,
                                    const checker::Model& model, const ModelSheet& sheet) {
  workspace::Counterexample record;
  const checker::State* before = nullptr;
  for (const checker::Step& step : trace.steps) {
    workspace::CounterexampleStep& entry = record.steps.emplace_back();
    for (const checker::ActionCall& call : step.path) {
      if (contains(sheet.actions, call.name)) {
        entry.path.push_back(record_of(call));
      }
    }
    entry.action = entry.path.empty() ? record_of(step.action) : entry.path.front();
    for (std::size_t index = 0; index < step.state.size(); ++index) {
      if (before == nullptr || (*before)[index] != step.state[index]) {
        entry.changes.emplace_back(model.variables()[index],
                                   checker::to_string(step.state[index], kValueBytes));
      }
    }
    before = &step.state;
  }
  record.loop_start = trace.lasso_start ? static_cast<int>(*trace.lasso_start) : -1;
  return record;
}

/// The searches of one scenario, which add up to one outcome.
class ScenarioSearch {
 public:
  ScenarioSearch(const ModelSheet& sheet, const Scenario& scenario)
      : sheet_(sheet), scenario_(scenario), fired_(sheet.actions.size()) {}

  /// Checks `properties`, and keeps a counterexample for each that breaks.
  SearchResult run(const std::vector<Property>& properties,
                   const std::optional<checker::Simulation>& simulation = std::nullopt) {
    const checker::Model model = load_model(sheet_, scenario_.constants, properties);
    checker::SearchOptions options;
    options.max_states = simulation ? 0 : scenario_.max_states;
    options.time_limit = kSearchLimit;
    options.max_memory = kSearchMemory;
    options.keep_going = true;
    options.count_actions = true;
    options.simulation = simulation;
    options.budgets.insert(scenario_.budgets.begin(), scenario_.budgets.end());
    options.progress = [&](const checker::SearchProgress& now) {
      workspace::progress("scenario " + scenario_.name + ": " + std::to_string(now.generated) +
                          " steps, depth " + std::to_string(now.depth));
    };
    for (const Property& property : properties) {
      if (property.kind == Property::Kind::Goal) {
        options.goals.push_back({state_predicate(model, property.name).name, sheet_.environment});
      }
    }
    SearchResult result = checker::check(model, options);
    keep(model, result);
    return result;
  }

  [[nodiscard]] std::vector<Property> unbroken() const {
    std::vector<Property> properties = scenario_.properties;
    std::erase_if(properties, [&](const Property& property) {
      return property.kind == Property::Kind::Liveness || found_.contains(property.name);
    });
    return properties;
  }

  [[nodiscard]] ScenarioOutcome finish(SearchRecord record) const {
    record.scenario = scenario_.name;
    record.constants = scenario_.constants;
    record.budgets = scenario_.budgets;
    for (const Property& property : scenario_.properties) {
      record.properties.push_back(property.name);
      if (found_.contains(property.name)) {
        record.violated.push_back(property.name);
      }
    }
    for (std::size_t index = 0; index < fired_.size(); ++index) {
      if (!fired_[index]) {
        record.unfired.push_back(sheet_.actions[index]);
      }
    }
    return {std::move(record), found_};
  }

 private:
  void keep(const checker::Model& model, const SearchResult& result) {
    std::vector<checker::Violation> violations = result.further;
    if (result.verdict != Verdict::Ok && result.verdict != Verdict::Incomplete) {
      violations.push_back({result.verdict, result.violated, result.trace});
    }
    for (const checker::Violation& violation : violations) {
      workspace::Counterexample found = record_of(violation.trace, model, sheet_);
      found.scenario = scenario_.name;
      if (!contains(
              std::array{Verdict::Invariant, Verdict::Action, Verdict::Deadlock, Verdict::Temporal},
              violation.verdict)) {
        throw workspace::InputError("scenario " + scenario_.name + ": " + result.message + "\n" +
                                    to_text(found));
      }
      found_.try_emplace(sheet_.property(violation.violated).name, std::move(found));
    }
    for (std::size_t index = 0; index < fired_.size(); ++index) {
      for (const std::size_t action : model.find_actions(sheet_.actions[index])) {
        fired_[index] = fired_[index] || result.action_counts.at(action) > 0;
      }
    }
  }

  const ModelSheet& sheet_;
  const Scenario& scenario_;
  std::vector<bool> fired_;
  std::map<std::string, workspace::Counterexample> found_;
};

/// Only the bound on states is one that the scenario states. Any other cut leaves it unfinished.
SearchRecord::Extent extent_of(checker::Cut cut) {
  if (cut == checker::Cut::None) {
    return SearchRecord::Extent::Exhaustive;
  }
  return cut == checker::Cut::States ? SearchRecord::Extent::Bounded
                                     : SearchRecord::Extent::CutShort;
}

}  // namespace

ScenarioOutcome search_scenario(const Run& run, const ModelSheet& sheet, const Scenario& scenario) {
  workspace::progress("searching scenario " + scenario.name);
  ScenarioSearch search(sheet, scenario);
  const SearchResult breadth = search.run(search.unbroken());
  SearchRecord record;
  record.extent = extent_of(breadth.cut);
  record.states = breadth.distinct;
  record.depth = breadth.depth;
  record.pruned = breadth.pruned_by_budgets;
  if (record.extent != SearchRecord::Extent::Exhaustive) {
    const workspace::Bounds& bounds = run.record.bounds;
    const checker::Simulation simulation{1, bounds.behaviours, bounds.behaviour_depth};
    record.sampled = search.run(search.unbroken(), simulation).behaviours;
  }
  for (const Property& property : scenario.properties) {
    if (property.kind == Property::Kind::Liveness) {
      const SearchResult result = search.run({property});
      if (result.verdict != Verdict::Temporal) {
        record.extent = std::max(record.extent, extent_of(result.cut));
      }
    }
  }
  return search.finish(std::move(record));
}

std::string describe(const SearchRecord& search) {
  std::string text = "Scenario " + search.scenario + ": " + name_of(search.extent) + ", " +
                     std::to_string(search.states) + " states to depth " +
                     std::to_string(search.depth);
  if (search.sampled > 0) {
    text += ", then " + std::to_string(search.sampled) + " random behaviours";
  }
  text +=
      search.violated.empty() ? ". Nothing broken." : ". Broken: " + joined(search.violated) + ".";
  return text + (search.unfired.empty() ? "" : " Never fired: " + joined(search.unfired) + ".") +
         "\n";
}

std::string describe(const ScenarioOutcome& outcome) {
  std::string text = describe(outcome.record);
  for (const auto& [property, counterexample] : outcome.counterexamples) {
    text += "\n" + property + " is broken by:\n" + to_text(counterexample);
  }
  return text;
}

}  // namespace assay::agent
