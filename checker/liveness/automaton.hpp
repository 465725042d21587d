#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "checker/liveness/terms.hpp"

namespace assay::checker::liveness {

/// A state of an automaton, which stands for what the rest of a behaviour must satisfy.
using Phase = std::uint32_t;

/// Reads one step of a behaviour.
struct Transition {
  TermId state_guard = Terms::kTrue;  ///< On the state that the step leaves.
  TermId step_guard = Terms::kTrue;
  Phase target = 0;
  /// A bit for each `<>` inside a `[]` that it puts off.
  std::uint64_t postponed = 0;
  /// It puts off a `<>` that never comes back once met, so no accepting cycle takes it.
  bool is_transient = false;
};

/// A generalised Büchi automaton with acceptance on transitions (Couvreur, "On-the-fly
/// verification of linear temporal logic", 1999). A run starts in phase 0. It accepts if it is
/// transient only finitely often and leaves each bit of `postponed` clear infinitely often.
struct Automaton {
  std::vector<Transition> transitions;
  /// Those of phase `p` are numbered from `first[p]` up to `first[p + 1]`.
  std::vector<std::uint32_t> first{0};
  /// The phase that accepts every behaviour, if there is one.
  std::optional<Phase> satisfied;

  [[nodiscard]] std::size_t phases() const { return first.size() - 1; }
};

/// The automaton of the behaviours that satisfy `formula`. It may be exponentially large; past a
/// limit, throws a `ModelError` at `span`.
Automaton automaton_of(Terms& terms, TermId formula, const Span& span);

}  // namespace assay::checker::liveness
