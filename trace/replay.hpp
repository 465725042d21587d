#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "trace/binding.hpp"
#include "trace/order.hpp"
#include "trace/validate.hpp"

namespace assay::trace {

/// The search for behaviours that explain a trace.
///
/// It goes depth first over (cut of the trace, model state, silent steps used), so that a right
/// trace costs about one expansion an event. Behaviours that have broken a property wait until all
/// others are exhausted: if one of them is the first to explain the trace, every explanation is
/// bad.
class Replay {
 public:
  using NodeId = std::uint32_t;
  static constexpr std::uint32_t kNone = UINT32_MAX;

  /// A property that is false, or that cannot be evaluated.
  struct Breach {
    const checker::Predicate* property = nullptr;
    std::string error;
  };

  struct Node {
    EventOrder::CutId cut = 0;
    std::uint32_t state = 0;
    std::uint32_t spent = 0;  ///< Which tally of silent steps since the last event.
    std::uint32_t matched = 0, silent_steps = 0;
    std::uint32_t last_event = kNone;
    /// The first breach on the way here, and the last event that had been matched by then.
    const Breach* breach = nullptr;
    std::uint32_t breach_event = kNone;
  };

  /// How an event fared.
  struct Attempts {
    bool matched = false;
    std::vector<NodeId> furthest;  ///< Some of the nodes with the most matched at which it was due.
  };

  /// All of the arguments must outlive it. Throws `std::invalid_argument` for an unknown property.
  Replay(const checker::Model& model, const Trace& trace, const BoundTrace& bound,
         const ValidateOptions& options);

  /// Throws `ModelError` if `Init` or `Next` cannot be evaluated; see `current`.
  void run();

  [[nodiscard]] const Node& node(NodeId id) const { return nodes_[id]; }
  [[nodiscard]] const checker::State& state(NodeId id) const {
    return *states_[nodes_[id].state].values;
  }
  [[nodiscard]] const EventOrder& order() const { return order_; }
  [[nodiscard]] const Attempts& attempts(std::size_t event) const { return attempts_[event]; }
  /// The nodes at which the whole trace is explained, those with no breach first.
  [[nodiscard]] const std::vector<NodeId>& ends() const { return ends_; }
  /// A node with the most events matched, and the one last expanded. None with no initial state.
  [[nodiscard]] std::optional<NodeId> furthest() const { return furthest_; }
  [[nodiscard]] std::optional<NodeId> current() const { return current_; }
  /// Whether a limit ended the search, and whether nothing was left to search.
  [[nodiscard]] bool cut_short() const { return cut_short_; }
  [[nodiscard]] bool exhausted() const {
    return !cut_short_ && sound_.empty() && breached_.empty();
  }
  [[nodiscard]] std::uint64_t work() const;

 private:
  struct KnownState {
    const checker::State* values;
    std::optional<const Breach*> breach;  ///< Once its invariants have been checked.
  };
  struct Key {
    std::uint32_t cut, state, spent;
    bool breached;
    bool operator==(const Key&) const = default;
  };
  struct KeyHash {
    std::size_t operator()(const Key& key) const;
  };

  bool within_limits();
  void expand(NodeId id);
  void note_attempt(std::size_t event, NodeId id);
  void take_event(const Node& from, std::size_t event, checker::StateView next);
  void take_silent_step(const Node& from, checker::StateView next, const checker::ActionPath& path);
  /// `before` is the state that a step came from, or null if no step was taken.
  void reach(Node node, checker::StateView state, const checker::State* before);
  const Breach* first_breach(const std::vector<const checker::Predicate*>& properties,
                             checker::StateView state, checker::StateView next);
  void queue_from(std::size_t first);

  const BoundTrace& bound_;
  const ValidateOptions& options_;
  checker::Evaluator evaluator_;
  EventOrder order_;
  std::vector<const checker::Predicate*> invariants_, action_properties_;

  std::unordered_map<checker::State, std::uint32_t, checker::StateHash> state_ids_;
  std::vector<KnownState> states_;
  std::map<std::vector<int>, std::uint32_t> tally_ids_;
  std::vector<std::vector<int>> tallies_;
  std::map<const checker::Predicate*, Breach> falsehoods_, failures_;
  std::unordered_set<Key, KeyHash> seen_;
  std::deque<Node> nodes_;
  std::vector<NodeId> sound_, breached_, ends_;
  std::vector<Attempts> attempts_;
  std::optional<NodeId> furthest_, current_;
  bool cut_short_ = false;
};

}  // namespace assay::trace
