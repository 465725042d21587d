#include "agent/audit/conformance.hpp"

#include <algorithm>
#include <set>

#include "agent/audit/harness.hpp"
#include "agent/audit/reference_model.hpp"
#include "agent/text.hpp"
#include "trace/strength.hpp"
#include "trace/validate.hpp"
#include "workspace/progress.hpp"

namespace assay::agent {

using trace::Trace;
using trace::Verdict;
using workspace::InputError;

namespace {

constexpr std::size_t kRejectionsShown = 3;

std::vector<Trace> read_traces(const Run& run, const ModelSheet& sheet) {
  std::vector<Trace> traces;
  for (const workspace::TraceRecord& record : current_traces(run)) {
    const std::string text = workspace::read_file(run.folder.traces() / record.file);
    if (workspace::hash_text(text) != record.hash) {
      throw InputError("/traces/" + record.file + " is not as Assay recorded it");
    }
    traces.push_back(trace::parse_trace("/traces/" + record.file, text));
    traces.back().header.silent = sheet.silent;
  }
  if (traces.empty()) {
    throw InputError("the current probes and harness have made no trace");
  }
  return traces;
}

/// Shows the rejections that come earliest in their traces, one for each action.
[[noreturn]] void refuse(std::vector<std::pair<std::string, trace::Validation>> failures,
                         std::size_t traces) {
  std::stable_sort(failures.begin(), failures.end(), [](const auto& a, const auto& b) {
    return a.second.matched < b.second.matched;
  });
  std::string text = "The model does not explain " + std::to_string(failures.size()) + " of " +
                     std::to_string(traces) + " traces.\n";
  std::set<std::string> shown;
  for (const auto& [action, validation] : failures) {
    if (shown.size() < kRejectionsShown && shown.insert(action).second) {
      text += "\n" + validation.message + "\n";
    }
  }
  throw InputError(text);
}

std::string action_at(const Trace& trace, int line) {
  const auto found = std::find_if(trace.events.begin(), trace.events.end(),
                                  [&](const trace::Event& event) { return event.line == line; });
  return found == trace.events.end() ? "" : found->action;
}

/// Requires that all traces are explained, and returns the properties that they break.
std::map<std::string, std::string> explain(const checker::Model& model,
                                           const std::vector<Property>& properties,
                                           const std::vector<Trace>& traces) {
  std::map<std::string, std::string> broken;
  std::vector<std::pair<std::string, trace::Validation>> failures;
  for (const Trace& trace : traces) {
    trace::Validation validation = validate(model, trace);
    if (validation.verdict == Verdict::Invariant) {
      broken.try_emplace(validation.violated, validation.message);
      for (const Property& property : properties) {
        const bool known = broken.contains(property.name);
        const auto alone =
            known ? validation : validate(model, trace, {.properties = {property.name}});
        if (alone.verdict == Verdict::Invariant) {
          broken.try_emplace(property.name, alone.message);
        }
      }
    } else if (validation.verdict != Verdict::Accepted) {
      std::string action = action_at(trace, validation.line);
      failures.emplace_back(std::move(action), std::move(validation));
    }
  }
  if (!failures.empty()) {
    refuse(std::move(failures), traces.size());
  }
  return broken;
}

void weigh_actions(const checker::Model& model, const std::vector<Trace>& traces,
                   ConformanceOutcome& outcome) {
  for (const trace::ActionStrength& strength : measure_strength(model, traces)) {
    outcome.record.hits[strength.action] = strength.events;
    outcome.record.events += strength.events;
    if (!strength.rejected) {
      outcome.weaknesses.push_back(
          strength.tried == 0
              ? strength.action + " is logged with no observed value. Give it a `post` or a `pre`."
              : "The model accepts every change to what " + strength.action +
                    " observes, such as " + strength.change +
                    ". Observe something that the model pins down.");
    }
  }
}

void weigh_variables(const checker::Model& model, const ModelSheet& sheet,
                     const std::vector<Trace>& traces, ConformanceOutcome& outcome) {
  const std::set<std::string> compared = compared_variables(model, traces);
  for (std::size_t index = 0; index < model.variables().size(); ++index) {
    const std::string& variable = model.variables()[index];
    if (compared.contains(variable)) {
      continue;
    }
    outcome.record.never_compared.push_back(variable);
    const auto& properties = sheet.reference.properties;
    const auto reader = std::find_if(properties.begin(), properties.end(), [&](const Property& p) {
      const auto definition = model.find_operator(p.name);
      return definition && contains(definition->variables, index);
    });
    if (reader != properties.end() && !sheet.ghosts.contains(variable)) {
      outcome.weaknesses.push_back(
          reader->name + " reads " + variable +
          ", which no trace compares. Observe it at a site or, if the code "
          "holds no such thing, add it to `ghosts` in model.json.");
    }
  }
  if (compared.empty()) {
    outcome.weaknesses.emplace_back("No trace compares any variable of the model with the code.");
  }
}

}  // namespace

ConformanceOutcome check_conformance(const Run& run, const ModelSheet& sheet) {
  const std::vector<Trace> traces = read_traces(run, sheet);
  workspace::progress("validating " + std::to_string(traces.size()) + " traces");
  std::vector<Property> safety = sheet.reference.properties;
  std::erase_if(safety, [](const Property& property) { return !property.is_safety(); });

  ConformanceOutcome outcome;
  outcome.broken = explain(load_model(sheet, sheet.reference.constants, safety), safety, traces);
  outcome.record.traces = traces.size();
  outcome.record.ghosts = sheet.ghosts;
  outcome.record.silent = sheet.silent;
  for (const std::string& action : sheet.actions) {
    outcome.record.hits[action] = 0;
  }
  const checker::Model model = load_model(sheet, sheet.reference.constants);
  weigh_actions(model, traces, outcome);
  weigh_variables(model, sheet, traces, outcome);
  return outcome;
}

std::string describe(const ConformanceOutcome& outcome) {
  std::vector<std::string> hits;
  for (const auto& [action, events] : outcome.record.hits) {
    hits.push_back(action + " " + std::to_string(events));
  }
  std::string text = "The model explains all " + std::to_string(outcome.record.traces) +
                     " traces. Events for each action: " + joined(hits) + ".\n";
  for (const auto& [property, where] : outcome.broken) {
    text.append("\nA trace breaks ").append(property).append(": ").append(where).append("\n");
  }
  for (const std::string& weakness : outcome.weaknesses) {
    text += "Too weak to pass converge: " + weakness + "\n";
  }
  return text;
}

}  // namespace assay::agent
