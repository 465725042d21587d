#include "checker/liveness/graph.hpp"

#include <algorithm>

namespace assay::checker::liveness {
namespace {

constexpr std::size_t kEntriesInCell = 4;
constexpr unsigned kKnown = 1, kHolds = 2;

template <class Item>
std::size_t bytes_of(const std::vector<Item>& items) {
  return items.capacity() * sizeof(Item);
}

}  // namespace

std::optional<bool> Graph::Column::get(std::size_t index) const {
  if (index / kEntriesInCell >= cells_.size()) return std::nullopt;
  const unsigned bits = cells_[index / kEntriesInCell] >> (index % kEntriesInCell * 2);
  return (bits & kKnown) != 0 ? std::optional((bits & kHolds) != 0) : std::nullopt;
}

void Graph::Column::set(std::size_t index, bool truth) {
  const std::size_t cell = index / kEntriesInCell;
  if (cell >= cells_.size()) cells_.resize(cell + cell / 2 + 1);
  cells_[cell] |= (truth ? kKnown | kHolds : kKnown) << (index % kEntriesInCell * 2);
}

Graph::Graph(const Model& model, const Terms& terms, bool is_eager)
    : terms_(terms),
      evaluator_(model),
      width_(model.variables().size()),
      columns_(terms.atoms().size()) {
  for (AtomId id = 0; id < terms.atoms().size(); ++id) {
    const Atom& atom = terms.atoms()[id];
    if (is_eager || atom.in_property) {
      (atom.is_action ? eager_on_steps_ : eager_on_states_).push_back(id);
    }
  }
}

void Graph::add_state(StateView state, std::optional<StateId> parent) {
  rows_.insert(rows_.end(), state.begin(), state.end());
  parents_.push_back(parent.value_or(kNone));
  depths_.push_back(parent ? depths_[*parent] + 1 : 1);
}

void Graph::add_step(StateId to, StateView next) {
  if (!std::equal(next.begin(), next.end(), state(to).begin())) {
    merged_steps_.emplace_back(to, State(next.begin(), next.end()));
  } else if (to != closed()) {
    exact_steps_.push_back(to);
  }
}

void Graph::close() {
  const StateId from = closed();
  const auto add_edge = [&](StateId to, StateView next) {
    const Move move{from, static_cast<EdgeId>(targets_.size())};
    targets_.push_back(to);
    for (const AtomId atom : eager_on_steps_) evaluate(atom, move, next);
  };
  for (const AtomId atom : eager_on_states_) evaluate(atom, stutter(from), {});
  add_edge(from, state(from));
  std::sort(exact_steps_.begin(), exact_steps_.end());
  exact_steps_.erase(std::unique(exact_steps_.begin(), exact_steps_.end()), exact_steps_.end());
  for (const StateId to : exact_steps_) add_edge(to, state(to));
  for (const auto& [to, next] : merged_steps_) add_edge(to, next);
  exact_steps_.clear();
  merged_steps_.clear();
  first_edges_.push_back(targets_.size());
}

std::size_t Graph::bytes() const {
  std::size_t total = bytes_of(rows_) + bytes_of(parents_) + bytes_of(depths_) +
                      bytes_of(first_edges_) + bytes_of(targets_);
  for (const Column& column : columns_) total += column.bytes();
  return total;
}

std::vector<State> Graph::path_to(StateId id) const {
  std::vector<State> path;
  for (; id != kNone; id = parents_[id]) path.emplace_back(state(id).begin(), state(id).end());
  std::reverse(path.begin(), path.end());
  return path;
}

bool Graph::term_holds(TermId id, Move move) {
  const Term& term = terms_[id];
  if (term.kind == Term::Kind::Holds) return atom_holds(term.atom, move);
  if (term.kind == Term::Kind::Fails) return !atom_holds(term.atom, move);
  const bool decisive = term.kind == Term::Kind::Or;
  for (const TermId operand : term.operands) {
    if (term_holds(operand, move) == decisive) return decisive;
  }
  return !decisive;
}

bool Graph::atom_holds(AtomId atom, Move move) {
  const auto known = columns_[atom].get(terms_.atoms()[atom].is_action ? move.edge : move.from);
  return known ? *known : evaluate(atom, move, state(target(move.edge)));
}

bool Graph::evaluate(AtomId atom, Move move, StateView next) {
  const Atom& about = terms_.atoms()[atom];
  bool truth = false;
  if (!about.changes_state || !stutters(move)) {
    last_evaluated_ = move.from;
    evaluator_.set_level(depth(move.from));
    truth =
        evaluator_.holds(*about.predicate, state(move.from), about.is_action ? next : StateView{});
  }
  columns_[atom].set(about.is_action ? move.edge : move.from, truth);
  return truth;
}

}  // namespace assay::checker::liveness
