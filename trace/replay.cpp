#include "trace/replay.hpp"

#include <algorithm>

namespace assay::trace {
namespace {

using checker::Predicate;
using checker::StateView;

/// How many states a rejection is explained from.
constexpr std::size_t kKeptAttempts = 32;
/// The memory for cuts that counts as much as one state.
constexpr std::size_t kBytesPerState = 256;

std::vector<const Predicate*> chosen(const std::vector<Predicate>& all,
                                     const std::vector<std::string>& names) {
  std::vector<const Predicate*> list;
  for (const Predicate& property : all) {
    if (names.empty() || std::count(names.begin(), names.end(), property.name) > 0)
      list.push_back(&property);
  }
  return list;
}

bool passes_through(const checker::ActionPath& path, const std::vector<std::size_t>& actions) {
  for (std::size_t entry = 0; entry < path.size(); ++entry) {
    if (std::count(actions.begin(), actions.end(), path.action(entry)) > 0) return true;
  }
  return false;
}

}  // namespace

std::size_t Replay::KeyHash::operator()(const Key& key) const {
  const std::uint64_t place = checker::scramble((std::uint64_t{key.cut} << 32U) | key.state);
  return checker::scramble(place + 2 * std::uint64_t{key.spent} + (key.breached ? 1 : 0));
}

Replay::Replay(const checker::Model& model, const Trace& trace, const BoundTrace& bound,
               const ValidateOptions& options)
    : bound_(bound),
      options_(options),
      evaluator_(model),
      order_(trace.events),
      invariants_(chosen(model.invariants(), options.properties)),
      action_properties_(chosen(model.action_properties(), options.properties)),
      tallies_{std::vector<int>(bound.silent.size())},
      attempts_(trace.events.size()) {
  for (const std::string& name : options.properties) {
    if (chosen(model.invariants(), {name}).empty() &&
        chosen(model.action_properties(), {name}).empty()) {
      throw std::invalid_argument(name + " is not an invariant or action property of the model");
    }
  }
}

std::uint64_t Replay::work() const { return nodes_.size() + order_.bytes() / kBytesPerState; }

bool Replay::within_limits() {
  const std::uint64_t limit = std::min<std::uint64_t>(options_.max_states, kNone / 2);
  if (work() > limit || (options_.stop != nullptr && *options_.stop)) cut_short_ = true;
  return !cut_short_;
}

void Replay::run() {
  evaluator_.initial_states([&](StateView state) {
    reach({}, state, nullptr);
    return within_limits();
  });
  queue_from(0);
  while (!exhausted() && within_limits()) {
    auto& stack = sound_.empty() ? breached_ : sound_;
    const NodeId id = stack.back();
    stack.pop_back();
    const Node& node = nodes_[id];
    if (node.breach != nullptr && seen_.contains({node.cut, node.state, node.spent, false}))
      continue;
    const bool ends = order_.finished(node.cut) && node.spent == 0;
    if (ends) ends_.push_back(id);
    if (ends && !options_.all_ends) {
      if (!order_.cut(node.cut).ready.empty()) stack.push_back(id);
      return;
    }
    expand(id);
  }
}

// Queues the nodes from `first` on, so that the likeliest is taken first: an event before a silent
// step, and of two events the one that ended first.
void Replay::queue_from(std::size_t first) {
  std::vector<std::pair<std::size_t, NodeId>> ranked;
  for (auto id = static_cast<NodeId>(first); id < nodes_.size(); ++id) {
    std::size_t rank = SIZE_MAX;
    if (current_ && nodes_[id].spent == 0) {
      const auto& ready = order_.cut(nodes_[*current_].cut).ready;
      rank = static_cast<std::size_t>(std::find(ready.begin(), ready.end(), nodes_[id].last_event) -
                                      ready.begin());
    }
    ranked.emplace_back(rank, id);
  }
  std::sort(ranked.rbegin(), ranked.rend());
  for (const auto& [rank, id] : ranked)
    (nodes_[id].breach == nullptr ? sound_ : breached_).push_back(id);
}

void Replay::expand(NodeId id) {
  current_ = id;
  const Node& node = nodes_[id];
  const checker::State& now = state(id);
  const auto& ready = order_.cut(node.cut).ready;
  const std::size_t first = nodes_.size();
  std::vector<std::size_t> awaiting_step;
  for (const std::size_t index : ready) {
    note_attempt(index, id);
    const BoundEvent& event = bound_.events[index];
    if (!all_fit(event.pre, evaluator_, now, now)) continue;
    if (!event.actions.empty()) {
      awaiting_step.push_back(index);
    } else if (all_fit(event.post, evaluator_, now, now)) {
      take_event(node, index, now);
    }
  }
  if (!awaiting_step.empty() || (!ready.empty() && !bound_.silent.empty())) {
    evaluator_.successors(
        now, {[&](StateView next, const checker::ActionPath& path) {
          for (const std::size_t index : awaiting_step) {
            const BoundEvent& event = bound_.events[index];
            if (event.entry_in(path) && all_fit(event.post, evaluator_, next, now))
              take_event(node, index, next);
          }
          take_silent_step(node, next, path);
          return within_limits();
        }});
  }
  queue_from(first);
}

void Replay::note_attempt(std::size_t event, NodeId id) {
  auto& furthest = attempts_[event].furthest;
  if (!furthest.empty() && nodes_[furthest.front()].matched < nodes_[id].matched) furthest.clear();
  if (furthest.empty() ||
      (furthest.size() < kKeptAttempts && nodes_[furthest.front()].matched == nodes_[id].matched)) {
    furthest.push_back(id);
  }
}

void Replay::take_event(const Node& from, std::size_t event, StateView next) {
  attempts_[event].matched = true;
  Node node = from;
  node.cut = order_.after(from.cut, event);
  node.spent = 0;
  ++node.matched;
  node.last_event = static_cast<std::uint32_t>(event);
  reach(node, next, bound_.events[event].actions.empty() ? nullptr : states_[from.state].values);
}

void Replay::take_silent_step(const Node& from, StateView next, const checker::ActionPath& path) {
  const checker::State& before = *states_[from.state].values;
  if (bound_.silent.empty() || std::equal(next.begin(), next.end(), before.begin())) return;
  std::vector<int> tally = tallies_[from.spent];
  for (std::size_t index = 0; index < tally.size(); ++index) {
    const SilentAction& silent = bound_.silent[index];
    if (passes_through(path, silent.actions) && ++tally[index] > silent.budget) return;
  }
  if (tally == tallies_[from.spent]) return;
  const auto [entry, fresh] =
      tally_ids_.emplace(tally, static_cast<std::uint32_t>(tallies_.size()));
  if (fresh) tallies_.push_back(std::move(tally));
  Node node = from;
  node.spent = entry->second;
  ++node.silent_steps;
  reach(node, next, &before);
}

void Replay::reach(Node node, StateView state, const checker::State* before) {
  const auto [entry, fresh] = state_ids_.emplace(checker::State(state.begin(), state.end()),
                                                 static_cast<std::uint32_t>(states_.size()));
  if (fresh) states_.push_back({&entry->first, std::nullopt});
  node.state = entry->second;
  if (seen_.contains({node.cut, node.state, node.spent, false})) return;
  if (node.breach == nullptr) {
    auto& known = states_[node.state].breach;
    if (!known) known = first_breach(invariants_, state, {});
    node.breach = *known != nullptr || before == nullptr
                      ? *known
                      : first_breach(action_properties_, *before, state);
    node.breach_event = node.last_event;
  }
  if (!seen_.insert({node.cut, node.state, node.spent, node.breach != nullptr}).second) return;
  if (!furthest_ || node.matched > nodes_[*furthest_].matched)
    furthest_ = static_cast<NodeId>(nodes_.size());
  nodes_.push_back(node);
}

// A property that cannot be evaluated is an error only if that state is part of an explanation.
const Replay::Breach* Replay::first_breach(const std::vector<const Predicate*>& properties,
                                           StateView state, StateView next) {
  for (const Predicate* property : properties) {
    try {
      if (evaluator_.holds(*property, state, next)) continue;
      return &falsehoods_.emplace(property, Breach{property, ""}).first->second;
    } catch (const checker::ModelError& error) {
      return &failures_.emplace(property, Breach{property, error.what()}).first->second;
    }
  }
  return nullptr;
}

}  // namespace assay::trace
