#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "checker/model.hpp"
#include "trace/format.hpp"

namespace assay::trace {

enum class Verdict : std::uint8_t {
  Accepted,
  Rejected,
  Invariant,  ///< Explained whole, but every explanation breaks an invariant or action property.
  Incomplete,
  Error,
};

/// The word for `verdict` in JSON, such as `accepted`.
std::string_view to_string(Verdict verdict);

struct ValidateOptions {
  /// The most pairs of a model state and a place in the trace to visit. Past it, the verdict is
  /// `Incomplete` unless an explanation that breaks no property has been found.
  std::uint64_t max_states = 2'000'000;
  /// Go on after the first explanation, to find every state in which one ends.
  bool all_ends = false;
  /// The invariants and action properties to check, by name; if empty, all of them. With one name,
  /// the verdict `Invariant` says that every explanation breaks that property.
  std::vector<std::string> properties{};
  const std::atomic<bool>* stop = nullptr;
};

/// Its states are valid while the model lives.
struct Validation {
  Verdict verdict = Verdict::Error;
  std::size_t events = 0;
  std::size_t matched = 0;  ///< The most events that one behaviour explains.
  /// The line that nothing explains, that breaks the property, or that is in error; or else 0.
  int line = 0;
  std::string message;
  std::string violated;  ///< For `Invariant`: a broken property; if possible, one that all break.
  /// For `Accepted` and `Invariant`: distinct states in which explanations end, those that break a
  /// property included. `ends_complete` says that there are no others; see `all_ends`.
  std::vector<checker::State> ends;
  bool ends_complete = false;
  std::map<std::string, std::size_t> action_events;  ///< Lines for each `action`, as written.
  std::size_t silent_steps = 0;                      ///< In the explanation that was found.
  std::uint64_t states = 0;                          ///< The work done, as `max_states` counts it.
};

/// Looks for a behaviour of `model` that explains all of `trace`. The header's `silent` is used;
/// its `constants` and `init` must already be in the model. Faults of the trace and of the model
/// are results, not exceptions.
Validation validate(const checker::Model& model, const Trace& trace,
                    const ValidateOptions& options = {});

/// Loads `spec` with the `constants` and `init` of the trace's header in place of the config's.
/// SYMMETRY, VIEW and constraints, which replay ignores, are left out.
/// Throws `TraceError` and `checker::ModelError`.
checker::Model load_model(const std::filesystem::path& spec, checker::Config config,
                          const Trace& trace, const checker::LoadOptions& options = {});

}  // namespace assay::trace
