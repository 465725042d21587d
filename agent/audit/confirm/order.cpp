#include "agent/audit/confirm/order.hpp"

#include <algorithm>
#include <optional>

#include "agent/text.hpp"

namespace assay::agent {

namespace {

/// The value of the parameter that the site observes as `$thread`, or nothing for any thread.
std::string thread_of(const workspace::ActionCall& call, const probes::Site& site) {
  for (const auto& [name, value] : call.args) {
    const auto observed = site.args.find(name);
    if (observed != site.args.end() && observed->second == "$thread") {
      return value.starts_with('"') ? value.substr(1, value.size() - 2) : value;
    }
  }
  return "";
}

std::optional<probes::Turn> turn_of(const workspace::CounterexampleStep& step,
                                    const std::vector<probes::Site>& sites) {
  for (const workspace::ActionCall& call : step.path) {
    for (const probes::Site& site : sites) {
      if (site.action == call.name) {
        return probes::Turn{call.name, thread_of(call, site)};
      }
    }
  }
  return std::nullopt;
}

std::size_t count_lines(const std::string& log, std::string_view word) {
  const auto lines = lines_of(log);
  return std::count_if(lines.begin(), lines.end(),
                       [&](std::string_view line) { return line.starts_with(word); });
}

}  // namespace

std::vector<probes::Turn> turns_of(const workspace::Counterexample& counterexample,
                                   const std::vector<probes::Site>& sites) {
  std::vector<probes::Turn> turns;
  const auto add_from = [&](std::size_t first) {
    for (std::size_t index = first; index < counterexample.steps.size(); ++index) {
      if (auto turn = turn_of(counterexample.steps[index], sites)) {
        turns.push_back(std::move(*turn));
      }
    }
  };
  add_from(0);
  if (counterexample.loop_start >= 0) {
    add_from(static_cast<std::size_t>(counterexample.loop_start) + 1);
  }
  return turns;
}

bool still_paused(const std::string& pause_log) {
  return count_lines(pause_log, "waiting") > count_lines(pause_log, "resumed");
}

std::string describe_stall(const std::string& pause_log, const std::vector<probes::Turn>& turns) {
  const std::size_t done = count_lines(pause_log, "done");
  if (done >= turns.size()) {
    return "";
  }
  const probes::Turn& turn = turns[done];
  return "The pauses forced " + std::to_string(done) + " of " + std::to_string(turns.size()) +
         " turns; " + (turn.thread.empty() ? "no thread" : "no thread named " + turn.thread) +
         " then completed " + turn.action +
         ". Check that the test makes just the counterexample's calls, that no other code (such as "
         "a constructor) passes a pause point, and that no thread pauses while it holds a lock "
         "(see `pause` in probes.json).\n";
}

}  // namespace assay::agent
