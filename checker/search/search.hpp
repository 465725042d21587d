#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "checker/model.hpp"

namespace assay::checker {

enum class Verdict : std::uint8_t {
  Ok,
  Assumption,
  Postcondition,
  Deadlock,
  Invariant,
  Action,
  Temporal,
  Assert,
  Error,
  Incomplete,
};

/// The word for `verdict` in JSON, such as `invariant`.
std::string_view to_string(Verdict verdict);

/// Why a search left states unseen.
enum class Cut : std::uint8_t { None, Depth, States, Time, Memory, Stopped, Simulation, Disk };

/// A phrase such as `the depth limit`.
std::string_view to_string(Cut cut);

/// Random behaviours instead of a breadth-first search. One seed gives one result.
struct Simulation {
  std::uint64_t seed = 0;
  std::uint64_t behaviours = 0;  ///< 0 for no limit.
  std::uint64_t depth = 100;     ///< The most states in a behaviour.
};

/// Something that the system must be able to reach without help from its environment. It is
/// violated in a state where `predicate` is false and no step of the unrestricted `Next` that
/// passes through none of `environment` changes the state.
struct Goal {
  std::string predicate;
  std::vector<std::string> environment;
};

struct SearchProgress {
  std::uint64_t depth = 0, distinct = 0, generated = 0, queue = 0;
  double seconds = 0;
};

/// The states of a search are numbered from 0 in the order found.
using StateNumber = std::uint64_t;

/// Is told the graph of a breadth-first search: its in-bounds states and the steps between them.
/// With an observer the search has one worker. A `ModelError` thrown here ends it as an error.
class SearchObserver {
 public:
  virtual ~SearchObserver() = default;

  /// A new state, before any edge to it. `parent` is none for an initial state.
  virtual void state(StateNumber number, StateView state, std::optional<StateNumber> parent) = 0;
  /// A step, perhaps repeated or a self-loop. Edges come grouped by `from`, ascending. `next` is
  /// the actual successor, which under a VIEW or SYMMETRY may differ from state number `to`.
  virtual void edge(StateNumber from, StateNumber to, StateView state, StateView next) = 0;
  /// Every edge from `number` has been told, and `queue` states wait. Return false to stop.
  virtual bool expanded(StateNumber number, StateView state, std::uint64_t queue) = 0;
};

/// Whether results are remembered by what was read to compute them.
enum class Memo : std::uint8_t {
  On,
  Off,
  Verify,  ///< Compute anyway, and end with an error if a remembered result differs.
};

/// A limit of 0 is no limit.
struct SearchOptions {
  unsigned workers = 1;  ///< Any number gives the answer of one.
  /// States up to this depth are checked, and none at it is expanded.
  std::uint64_t max_depth = 0;
  /// Stops on finding a state beyond this many distinct ones.
  std::uint64_t max_states = 0;
  std::chrono::milliseconds time_limit{0};
  /// Bytes. Near it, states move to the temporary folder; values and caches cannot.
  std::uint64_t max_memory = 0;
  const std::atomic<bool>* stop = nullptr;
  /// Search on after a violation. The first is the result; others are in `further`.
  bool keep_going = false;
  std::optional<Simulation> simulation;
  std::optional<bool> check_deadlock;  ///< Overrides the config.
  /// Called about once a second, on the calling thread.
  std::function<void(const SearchProgress&)> progress;
  SearchObserver* observer = nullptr;
  Memo memo = Memo::On;
  /// If this file exists the search resumes from it. It is written every `checkpoint_interval`, and
  /// on a stop or at the time limit.
  std::filesystem::path checkpoint;
  std::chrono::milliseconds checkpoint_interval = std::chrono::minutes(5);
  bool profile = false;  ///< Fills `SearchResult::costs` and `hot_expressions`.

  /// How many steps of one behaviour may pass through each named action; 0 turns it off. The
  /// counters are part of a state's identity. Deadlock, ENABLED and fairness ignore budgets.
  std::map<std::string, std::uint64_t> budgets;
  std::vector<Goal> goals;
  bool count_actions = false;  ///< Fills `SearchResult::action_counts`.
};

struct Argument {
  std::string name;
  Value value;  ///< No value for an argument that has none, such as an operator.
};

struct ActionCall {
  std::string name;
  std::vector<Argument> arguments;
  Span span;  ///< The definition.
};

struct Step {
  ActionCall action;             ///< The label. For an initial state, `Init`, with no path.
  std::vector<ActionCall> path;  ///< Every primed operator passed through, outermost first.
  State state;
};

struct Counterexample {
  std::vector<Step> steps;  ///< The initial state first.
  /// For a lasso, the index of the step to which the last state returns; the last index itself
  /// when the behaviour ends by stuttering.
  std::optional<std::size_t> lasso_start;
};

struct Violation {
  Verdict verdict = Verdict::Invariant;
  std::string violated;
  Counterexample trace;
};

/// How often a part of the model was evaluated, rather than remembered, and how long that took.
struct Cost {
  std::string name;
  Span span;
  std::uint64_t evaluations = 0;
  double seconds = 0;
};

/// Its values and spans are valid while the model lives.
struct SearchResult {
  Verdict verdict = Verdict::Ok;
  std::string violated;  ///< The property's or goal's name, if there is one.
  std::string message;
  Fault fault = Fault::Evaluation;  ///< Of an `Error`.
  /// A shortest behaviour to the violation, or to the state in which an error arose.
  Counterexample trace;
  /// With `keep_going`, the first violation of each other property, and any error that ended it.
  std::vector<Violation> further;

  /// In a simulation, `distinct` is 0 and `depth` is the longest behaviour's.
  std::uint64_t distinct = 0, generated = 0, depth = 0, behaviours = 0;
  Cut cut = Cut::None;
  /// Steps that were not followed.
  std::uint64_t pruned_by_constraints = 0, pruned_by_budgets = 0;
  /// The operators into which `Next` splits that gave no step.
  std::vector<std::string> never_fired;
  /// For each of `Model::actions()`, the steps within budget that passed through it.
  std::vector<std::uint64_t> action_counts;
  double collision_chance = 0;
  /// Of the actions and of the conjuncts of what is checked, the slowest first.
  std::vector<Cost> costs;
  /// Calls, arguments and quantifiers by a sample of their evaluations, the commonest first.
  std::vector<Cost> hot_expressions;
  double seconds = 0;

  /// The exit status of `assay check`.
  [[nodiscard]] int exit_status() const;
};

/// Checks the ASSUMEs, the safety properties and the POSTCONDITIONs. Every fault of the model or of
/// the options is a result, not an exception. Temporal properties are left to the observer: with
/// none, a model that has one is an `Error` unless something else is violated first.
SearchResult search(const Model& model, const SearchOptions& options = {});

/// Labels each step of `states`, a behaviour of the model.
Counterexample label_steps(const Model& model, const std::vector<State>& states);

}  // namespace assay::checker
