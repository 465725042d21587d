#include "checker/liveness/witness.hpp"

#include <algorithm>

#include "checker/eval/program.hpp"
#include "checker/liveness/lasso.hpp"

namespace assay::checker::liveness {
namespace {

class Replay {
 public:
  Replay(const Model& model, const Route& route, const Terms& terms, Graph& graph)
      : model_(model), route_(route), terms_(terms), graph_(graph), evaluator_(model) {}

  /// One state more than there are moves, or none if the model does not take them.
  std::vector<State> states() {
    std::vector<State> states = graph_.path_to(route_.moves[0].from);
    for (const Move move : route_.moves) {
      std::optional<State> next = follow(states.back(), move);
      if (!next) return {};
      states.push_back(std::move(*next));
    }
    return states;
  }

  bool is_fair_and_breaks(const Formula& property, const std::vector<State>& states) {
    const auto holds = [&](const Predicate& predicate, std::size_t step) {
      const Move move = route_.moves[step];
      if (predicate.level != Level::Constant && !is_repeatable()) {
        return graph_.atom_holds(terms_.atom_of(predicate), move);
      }
      evaluator_.set_level(graph_.depth(move.from));
      return evaluator_.holds(predicate, states[step],
                              predicate.level == Level::Action ? states[step + 1] : StateView{});
    };
    const Lasso lasso{route_.moves.size(), route_.loop, holds};
    return !satisfies(lasso, property) &&
           std::all_of(model_.fairness().begin(), model_.fairness().end(),
                       [&](const Formula& formula) { return satisfies(lasso, formula); });
  }

 private:
  /// What reads `TLCGet("queue")` or a random number cannot be evaluated again, so the steps and
  /// truths that the search saw have to stand.
  [[nodiscard]] bool is_repeatable() const { return !model_.program().is_sequential; }

  std::optional<State> follow(const State& state, Move move) {
    const StateView target = graph_.state(graph_.target(move.edge));
    if (graph_.stutters(move)) return state;
    if (!is_repeatable()) return State(target.begin(), target.end());
    const State wanted = identity(target);
    std::optional<State> found;
    evaluator_.set_level(graph_.depth(move.from));
    evaluator_.successors(state, {.step = [&](StateView next, const ActionPath&) {
                            if (identity(next) == wanted && acts_as(move, state, next)) {
                              found.emplace(next.begin(), next.end());
                            }
                            return !found;
                          }});
    return found;
  }

  State identity(StateView state) {
    const auto& view = model_.program().view;
    if (!view) return {state.begin(), state.end()};
    Operator op;
    op.definition = view->definition;
    return {evaluator_.apply(op, {}, state)};
  }

  /// Under a VIEW, steps that differ in what it hides may join the same two states.
  bool acts_as(Move move, StateView state, StateView next) {
    if (!model_.program().view) return true;
    for (AtomId id = 0; id < terms_.atoms().size(); ++id) {
      const Atom& atom = terms_.atoms()[id];
      if (atom.is_action &&
          evaluator_.holds(*atom.predicate, state, next) != graph_.atom_holds(id, move)) {
        return false;
      }
    }
    return true;
  }

  const Model& model_;
  const Route& route_;
  const Terms& terms_;
  Graph& graph_;
  Evaluator evaluator_;
};

/// `route` without its stuttering, unless that is the whole loop, and with the loop entered early.
Route shortened(const Route& route, const Graph& graph) {
  Route result;
  std::vector<Move>& moves = result.moves;
  for (std::size_t i = 0; i < route.moves.size(); ++i) {
    if (i == route.loop) result.loop = moves.size();
    if (!graph.stutters(route.moves[i])) moves.push_back(route.moves[i]);
  }
  if (moves.size() == result.loop) moves.push_back(route.moves.back());
  for (; result.loop > 0 && moves[result.loop - 1] == moves.back(); --result.loop) moves.pop_back();
  return result;
}

}  // namespace

Violation witness(const Model& model, const TemporalProperty& property, const Route& route,
                  const Terms& terms, Graph& graph) {
  // An action that is passed to an operator can make a formula that sees stuttering.
  for (const Route& tried : {shortened(route, graph), route}) {
    Replay replay(model, tried, terms, graph);
    std::vector<State> states = replay.states();
    if (states.empty() || !replay.is_fair_and_breaks(property.formula, states)) continue;
    // A loop of one state means stuttering, so a step that only a VIEW makes a loop shows its end.
    if (tried.loop + 1 != tried.moves.size() || graph.stutters(tried.moves.back())) {
      states.pop_back();
    }
    Violation violation{Verdict::Temporal, property.name, label_steps(model, states)};
    violation.trace.lasso_start = tried.loop;
    return violation;
  }
  const std::string cause =
      model.program().view
          ? "the VIEW merges states that the model or " + property.name +
                " tells apart, so a cycle that seems to break it is no behaviour"
          : "internal error: the lasso found for " + property.name + " fails its check";
  throw ModelError(Fault::Evaluation, describe(property.formula.span, cause));
}

}  // namespace assay::checker::liveness
