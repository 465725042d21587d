#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

#include "checker/liveness/terms.hpp"

namespace assay::checker::liveness {

using StateId = std::uint32_t;
using EdgeId = std::uint32_t;

/// No state, edge or node. Their numbers stay below it.
inline constexpr std::uint32_t kNone = std::numeric_limits<std::uint32_t>::max();

/// An edge, with the state that it leaves.
struct Move {
  StateId from = 0;
  EdgeId edge = 0;

  friend bool operator==(Move, Move) = default;
};

/// The states and steps of a search, with the truth of each atom on them.
///
/// States are closed in order, each once its steps are known. A closed state's first edge is its
/// stuttering step. An atom is evaluated at most once for a state or edge: a property's when the
/// state is closed, so that no error in it is missed, and one of the fairness when first needed,
/// which for most states is never.
class Graph {
 public:
  /// With `is_eager` every atom is evaluated on closing, on the steps as they were given. That is
  /// needed if a step's result may differ from its target, or if the moment of evaluation matters.
  Graph(const Model& model, const Terms& terms, bool is_eager);

  void add_state(StateView state, std::optional<StateId> parent);
  /// A step from the first state that is not closed.
  void add_step(StateId to, StateView next);
  /// Closes that state. Like `holds`, it may throw `ModelError`.
  void close();

  [[nodiscard]] StateId size() const { return parents_.size(); }
  [[nodiscard]] StateId closed() const { return first_edges_.size() - 1; }
  [[nodiscard]] std::size_t edges() const { return targets_.size(); }
  [[nodiscard]] std::size_t bytes() const;

  [[nodiscard]] StateView state(StateId id) const { return {rows_.data() + id * width_, width_}; }
  [[nodiscard]] bool is_initial(StateId id) const { return parents_[id] == kNone; }
  [[nodiscard]] std::uint32_t depth(StateId id) const { return depths_[id]; }
  /// A shortest behaviour that ends in the state.
  [[nodiscard]] std::vector<State> path_to(StateId id) const;

  /// The edges of a closed state run from this one up to that of the next state.
  [[nodiscard]] EdgeId first_edge(StateId id) const { return first_edges_[id]; }
  [[nodiscard]] StateId target(EdgeId edge) const { return targets_[edge]; }
  [[nodiscard]] Move stutter(StateId id) const { return {id, first_edges_[id]}; }
  [[nodiscard]] bool stutters(Move move) const { return move == stutter(move.from); }

  /// Whether a term that is not temporal holds on `move`.
  bool holds(TermId id, Move move) { return id == Terms::kTrue || term_holds(id, move); }
  bool atom_holds(AtomId atom, Move move);

  /// The state in which an atom was last evaluated.
  [[nodiscard]] StateId last_evaluated() const { return last_evaluated_; }

 private:
  /// Two bits for each state or edge: whether an atom is known there, and whether it holds.
  class Column {
   public:
    [[nodiscard]] std::optional<bool> get(std::size_t index) const;
    void set(std::size_t index, bool truth);
    [[nodiscard]] std::size_t bytes() const { return cells_.capacity(); }

   private:
    std::vector<std::uint8_t> cells_;
  };

  bool term_holds(TermId id, Move move);
  bool evaluate(AtomId atom, Move move, StateView next);

  const Terms& terms_;
  Evaluator evaluator_;
  std::size_t width_;
  std::vector<AtomId> eager_on_states_, eager_on_steps_;
  std::vector<Column> columns_;

  std::vector<Value> rows_;
  std::vector<StateId> parents_;
  std::vector<std::uint32_t> depths_;
  std::vector<EdgeId> first_edges_{0};
  std::vector<StateId> targets_;

  /// The steps of the state to be closed: those that lead to the very state that is their target,
  /// and those that a VIEW merges with it.
  std::vector<StateId> exact_steps_;
  std::vector<std::pair<StateId, State>> merged_steps_;
  StateId last_evaluated_ = 0;
};

}  // namespace assay::checker::liveness
