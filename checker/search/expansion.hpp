#pragma once

#include <span>
#include <vector>

#include "checker/search/explored.hpp"

namespace assay::checker {

/// A successor that may be new.
struct Candidate {
  Fingerprint fingerprint = 0;
  Link link;
  std::uint64_t generated = 0;  ///< In its expansion, itself included.
  bool is_new = false;          ///< Set when it is admitted.
};

/// A finding in or after the state `parent`.
struct Event {
  Finding finding;
  StateNumber parent = 0;
  State successor;  ///< Empty if the behaviour ends at `parent`.
  std::uint64_t generated = 0;
  std::size_t candidates = 0;  ///< How many of the expansion's come before it.
};

/// One worker's share of a round of breadth-first search: some consecutive states, and what came of
/// them, in TLC's order.
struct Expansion {
  /// Takes every step from each of `parents`. It stops after a finding, unless the search keeps
  /// going. `explored` must not change meanwhile.
  void expand(Worker& worker, const Explored& explored);
  /// Checks the invariants of the candidates that were new, which have this `depth`.
  void check_new(Worker& worker, std::uint64_t depth);
  /// How many of the first `count` candidates were new.
  [[nodiscard]] std::uint64_t new_among(std::size_t count) const;

  StateNumber first = 0;
  std::span<const Value> parents;

  Tally tally;
  std::vector<Candidate> candidates;
  std::vector<Value> rows;  ///< Those of the candidates.
  std::vector<Event> events;
};

}  // namespace assay::checker
