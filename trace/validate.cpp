#include "trace/validate.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "trace/diagnosis.hpp"
#include "trace/replay.hpp"

namespace assay::trace {
namespace {

/// How many events that could come next a rejection explains.
constexpr std::size_t kShownEvents = 3;

std::string place_of(const Trace& trace, int line) {
  return trace.file + (line == 0 ? "" : ":" + std::to_string(line)) + ": ";
}

std::string with_origin(const Event& event) {
  return describe(event) + (event.thread.empty() ? "" : " of thread " + event.thread) +
         (event.site.empty() ? "" : " at " + event.site);
}

/// Turns the end of a replay into a verdict and its message.
class Judge {
 public:
  Judge(const checker::Model& model, const Trace& trace, const ValidateOptions& options,
        Validation& result)
      : model_(model),
        trace_(trace),
        options_(options),
        result_(result),
        bound_(model, trace),
        replay_(model, trace, bound_, options) {}

  void run() {
    try {
      replay_.run();
    } catch (const checker::ModelError& error) {
      const auto node = replay_.current();
      if (!node) throw;
      const auto& ready = replay_.order().cut(replay_.node(*node).cut).ready;
      result_.matched = replay_.node(*node).matched;
      throw TraceError(trace_.file, trace_.events[ready.front()].line,
                       std::string("Next cannot be evaluated before this line\n") + error.what());
    }
    if (!replay_.furthest()) throw TraceError(trace_.file, 0, "the model has no initial state");
    result_.states = replay_.work();
    result_.matched = replay_.node(*replay_.furthest()).matched;
    if (!replay_.ends().empty()) {
      explained();
    } else if (replay_.cut_short()) {
      result_.verdict = Verdict::Incomplete;
      result_.message = place_of(trace_, 0) + "no verdict after " + std::to_string(result_.states) +
                        " states; log more arguments and values, narrow the intervals, lower the "
                        "silent budgets or raise the limit\n" +
                        progress();
    } else {
      rejected();
    }
  }

 private:
  [[nodiscard]] std::string progress() const {
    const Replay::Node& node = replay_.node(*replay_.furthest());
    std::string text = "  " + std::to_string(node.matched) + " of " +
                       std::to_string(result_.events) + " events matched";
    if (node.last_event == Replay::kNone) return text;
    const Event& last = trace_.events[node.last_event];
    return text + "; last matched: line " + std::to_string(last.line) + ", " + with_origin(last);
  }

  void explained() {
    std::set<std::uint32_t> listed;
    for (const auto id : replay_.ends()) {
      if (listed.insert(replay_.node(id).state).second) result_.ends.push_back(replay_.state(id));
    }
    result_.ends_complete = replay_.exhausted();
    const Replay::Node& end = replay_.node(replay_.ends().front());
    result_.silent_steps = end.silent_steps;
    if (end.breach != nullptr) return breached(end);
    result_.verdict = Verdict::Accepted;
    result_.message = place_of(trace_, 0) + "the model explains all " +
                      std::to_string(result_.events) + " events";
  }

  void breached(const Replay::Node& end) {
    if (!end.breach->error.empty()) {
      throw TraceError(trace_.file, breach_line(end),
                       end.breach->property->name + " cannot be evaluated\n" + end.breach->error);
    }
    const auto names = property_names(end.breach->property->name);
    if (names.size() == 1) return report_breach(end, "every explanation breaks ");
    for (const std::string& name : names) {
      const ValidateOptions one{options_.max_states, false, {name}, options_.stop};
      Replay again(model_, trace_, bound_, one);
      again.run();
      if (again.ends().empty()) break;
      const Replay::Node& other = again.node(again.ends().front());
      if (other.breach != nullptr && other.breach->error.empty()) {
        return report_breach(other, "every explanation breaks ");
      }
    }
    report_breach(end, "every explanation breaks some property, and one of them ");
  }

  /// The names of the properties that are checked, beginning with `first`.
  [[nodiscard]] std::vector<std::string> property_names(const std::string& first) const {
    std::vector<std::string> names{first};
    const auto& asked = options_.properties;
    for (const auto* list : {&model_.invariants(), &model_.action_properties()}) {
      for (const checker::Predicate& property : *list) {
        const bool checked =
            asked.empty() || std::count(asked.begin(), asked.end(), property.name) > 0;
        if (checked && std::count(names.begin(), names.end(), property.name) == 0)
          names.push_back(property.name);
      }
    }
    return names;
  }

  [[nodiscard]] int breach_line(const Replay::Node& end) const {
    return end.breach_event == Replay::kNone ? 0 : trace_.events[end.breach_event].line;
  }

  void report_breach(const Replay::Node& end, const std::string& claim) {
    const checker::Predicate& property = *end.breach->property;
    result_.verdict = Verdict::Invariant;
    result_.violated = property.name;
    result_.line = breach_line(end);
    result_.message =
        place_of(trace_, result_.line) + "the model explains the trace, but " + claim +
        property.name + "\n  " + cite(property.span) + "\n  " +
        (result_.line == 0 ? "false before the first event"
                           : "first false after " + with_origin(trace_.events[end.breach_event]));
  }

  /// The events that were due and that nothing explains; or, if each is explained in some order,
  /// those that are due where the replay got furthest. In the file's order.
  [[nodiscard]] std::vector<std::size_t> stuck_events() const {
    std::vector<std::size_t> never;
    std::vector<std::size_t> last;
    for (std::size_t index = 0; index < trace_.events.size(); ++index) {
      const Replay::Attempts& attempts = replay_.attempts(index);
      if (attempts.furthest.empty() || replay_.order().optional(index)) continue;
      if (!attempts.matched) never.push_back(index);
      if (replay_.node(attempts.furthest.front()).matched == result_.matched) last.push_back(index);
    }
    return never.empty() ? last : never;
  }

  void rejected() {
    result_.verdict = Verdict::Rejected;
    auto stuck = stuck_events();
    if (stuck.empty()) {
      const Event& due =
          trace_.events[replay_.order().cut(replay_.node(*replay_.furthest()).cut).first_due];
      result_.line = due.line;
      result_.message = place_of(trace_, due.line) + with_origin(due) +
                        " can never come next: the times contradict the order of the lines\n";
    }
    stuck.resize(std::min(stuck.size(), kShownEvents));
    for (const std::size_t index : stuck) {
      const Event& event = trace_.events[index];
      std::vector<checker::StateView> states;
      for (const auto id : replay_.attempts(index).furthest) states.emplace_back(replay_.state(id));
      if (result_.line == 0) result_.line = event.line;
      result_.message += place_of(trace_, event.line) +
                         (event.action.empty() ? "no state" : "no step") +
                         " of the model explains " + with_origin(event) +
                         (index == stuck.front() ? "\n" : ", which may also come next\n") +
                         diagnose(model_, bound_.events[index], states);
    }
    result_.message += progress();
  }

  const checker::Model& model_;
  const Trace& trace_;
  const ValidateOptions& options_;
  Validation& result_;
  BoundTrace bound_;
  Replay replay_;
};

}  // namespace

std::string_view to_string(Verdict verdict) {
  constexpr std::array<std::string_view, 5> kWords{"accepted", "rejected", "invariant",
                                                   "incomplete", "error"};
  return kWords.at(static_cast<std::size_t>(verdict));
}

Validation validate(const checker::Model& model, const Trace& trace,
                    const ValidateOptions& options) {
  Validation result;
  result.events = trace.events.size();
  for (const Event& event : trace.events) {
    if (!event.action.empty()) ++result.action_events[event.action];
  }
  const auto fail = [&](int line, const char* message) {
    result.verdict = Verdict::Error;
    result.line = line;
    result.message = message;
    result.ends.clear();
  };
  try {
    if (trace.events.empty()) throw TraceError(trace.file, 0, "the trace has no events");
    if (!model.has_behaviour())
      throw TraceError(trace.file, 0, "the config needs SPECIFICATION, or INIT and NEXT");
    Judge judge(model, trace, options, result);
    if (const checker::Predicate* assumption = checker::Evaluator(model).false_assumption()) {
      throw TraceError(trace.file, trace.header.line,
                       "the constants make an assumption false\n  " + cite(assumption->span));
    }
    judge.run();
  } catch (const TraceError& error) {
    fail(error.line, error.what());
  } catch (const checker::ModelError& error) {
    fail(0, error.what());
  } catch (const std::invalid_argument& error) {
    fail(0, error.what());
  }
  return result;
}

}  // namespace assay::trace
