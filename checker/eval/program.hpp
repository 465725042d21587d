#pragma once

#include <atomic>
#include <chrono>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "checker/eval/node.hpp"
#include "checker/model.hpp"

namespace assay::checker {

class Compiler;

/// What `TLCGet` and `TLCSet` reach: the one part of a model that a search changes. A model that
/// uses it is searched by one worker.
struct Run {
  std::map<std::uint64_t, Value> registers;
  std::map<std::pair<const Node*, std::uint64_t>, Value> cached{};  ///< For `TLCCache`.
  std::uint64_t distinct = 0, generated = 0, queue = 0, diameter = 0, behaviours = 0;
  std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();
  bool simulating = false, check_deadlock = true, exit = false;

  std::int64_t depth_limit = -1;
  std::uint64_t seed = 0;
  /// The behaviour that leads to the state being evaluated, or the counterexample once it is known.
  std::function<std::vector<State>()> behaviour{};
};

/// A compiled model.
struct Program {
  Program(Config config, LoadOptions options);
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  ~Program();

  Config config;
  LoadOptions options;
  Outline outline;
  ValueStore store;
  std::vector<NodePtr> nodes;
  std::deque<Definition> definitions;

  std::optional<Predicate> init, next, view, alias;
  std::vector<Predicate> assumptions, invariants, initial_properties, action_properties;
  std::vector<Predicate> constraints, action_constraints, postconditions;
  std::vector<TemporalProperty> temporal_properties;
  std::vector<Formula> fairness;
  std::vector<Action> actions;

  /// Whether what it evaluates may depend on the order of evaluation.
  bool is_sequential = false;
  Run run;
  /// While steps are being evaluated again, nothing is printed or written.
  std::atomic<int> replays = 0;
  std::uint64_t source_hash = 0;  ///< Of the text of its modules.
  std::uint64_t constants_hash =
      0;  ///< Of the values that came from the config, files and the environment.
  std::map<std::uint64_t, Value> loaded_registers;  ///< As loading left them.

  std::unique_ptr<Compiler> compiler;
  /// Guards the compiler once the model is loaded, and printing.
  std::mutex mutex;
};

/// The value of a definition with no parameters, in the state that `context` has begun.
inline Value value_of(Context& context, const Definition& definition) {
  return Closure{&definition, nullptr}(context, {});
}

inline bool holds(Context& context, const Definition& definition) {
  return with_frame(definition, nullptr,
                    [&](Frame frame) { return definition.body->holds(context, frame); });
}

/// Calls `found` for each way to satisfy `predicate`, with `context.draft` filled, until it returns
/// true. It is an error if a variable is left empty.
bool generate_states(Context& context, const Predicate& predicate,
                     const std::function<bool()>& found);

/// Throws the error for a step, or an initial state, that leaves a variable empty.
[[noreturn]] void report_incomplete(const Context& context, const Span& span);

/// Runs `operation`, turning the evaluator's errors into `ModelError`.
template <class Operation>
auto with_worded_errors(Operation operation) {
  try {
    return operation();
  } catch (const EvalError& error) {
    throw error.worded();
  } catch (const ValueError& error) {
    throw ModelError(Fault::Evaluation, error.what());
  }
}

}  // namespace assay::checker
