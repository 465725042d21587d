#include "checker/liveness/automaton.hpp"

#include <algorithm>
#include <set>

namespace assay::checker::liveness {
namespace {

constexpr std::size_t kMaxChoices = 500'000;
constexpr std::size_t kMaxRecurring = 64;

/// One way to meet the obligations of a phase, partly worked out.
struct Choice {
  std::vector<TermId> open;
  std::set<TermId> met;
  std::vector<TermId> guards, next;
  Transition transition;
};

class Tableau {
 public:
  Tableau(Terms& terms, const Span& span) : terms_(terms), span_(span) {}

  Automaton build(TermId formula) {
    number_recurring(formula, false);
    phase_of(formula);
    while (automaton_.phases() < obligations_.size()) {
      choices_.emplace_back().open = {obligations_[automaton_.phases()]};
      while (!choices_.empty()) {
        Choice choice = std::move(choices_.back());
        choices_.pop_back();
        complete(std::move(choice));
      }
      automaton_.first.push_back(automaton_.transitions.size());
    }
    return std::move(automaton_);
  }

 private:
  [[noreturn]] void refuse() const {
    throw ModelError(Fault::Config,
                     describe(span_,
                              "this property, with the temporal conjuncts of the specification, "
                              "is too large to check; split it, or use WF and SF"));
  }

  void number_recurring(TermId id, bool in_always) {
    const Term& term = terms_[id];
    if (!term.is_temporal() || !numbered_.emplace(id, in_always).second) return;
    if (term.kind == Term::Kind::Eventually && in_always) {
      if (recurring_.size() == kMaxRecurring) refuse();
      recurring_.emplace(id, std::uint64_t{1} << recurring_.size());
    }
    for (const TermId operand : term.operands) {
      number_recurring(operand, in_always || term.kind == Term::Kind::Always);
    }
  }

  Phase phase_of(TermId owed) {
    const auto [entry, is_new] = phases_.try_emplace(owed, obligations_.size());
    if (is_new) obligations_.push_back(owed);
    if (owed == Terms::kTrue) automaton_.satisfied = entry->second;
    return entry->second;
  }

  /// Sets aside a copy of `choice` that meets `term` too.
  void branch(const Choice& choice, TermId term) {
    if (++branches_ > kMaxChoices) refuse();
    choices_.emplace_back(choice).open.push_back(term);
  }

  /// Tries `term`. If it is a mere predicate, the choices that remain need only cover its failure.
  void try_first(Choice& choice, TermId term) {
    branch(choice, term);
    if (!terms_[term].is_temporal()) choice.guards.push_back(terms_.negation(term));
  }

  void postpone(Choice& choice, TermId promise) {
    choice.next.push_back(promise);
    if (const auto bit = recurring_.find(promise); bit != recurring_.end()) {
      choice.transition.postponed |= bit->second;
    } else {
      choice.transition.is_transient = true;
    }
  }

  void split(Choice& choice, const std::vector<TermId>& alternatives) {
    std::vector<TermId> predicates;
    std::vector<TermId> temporal;
    for (const TermId id : alternatives) {
      (terms_[id].is_temporal() ? temporal : predicates).push_back(id);
    }
    if (!predicates.empty()) try_first(choice, terms_.any(predicates));
    for (const TermId id : temporal) branch(choice, id);
  }

  void complete(Choice choice) {
    while (!choice.open.empty()) {
      const TermId id = choice.open.back();
      choice.open.pop_back();
      if (!choice.met.insert(id).second) continue;
      const Term term = terms_[id];
      if (!term.is_temporal()) {
        choice.guards.push_back(id);
      } else if (term.kind == Term::Kind::Or) {
        const auto is_met = [&](TermId operand) { return choice.met.contains(operand); };
        if (std::any_of(term.operands.begin(), term.operands.end(), is_met)) continue;
        split(choice, term.operands);
        return;
      } else if (term.kind == Term::Kind::Eventually) {
        try_first(choice, term.operands[0]);
        postpone(choice, id);
      } else {
        choice.open.insert(choice.open.end(), term.operands.begin(), term.operands.end());
        if (term.kind == Term::Kind::Always) choice.next.push_back(id);
      }
    }
    add_transition(choice);
  }

  /// The conjunction of `parts`, less each `F` that stands beside `[]F`.
  TermId obligation(const std::vector<TermId>& parts) {
    std::vector<TermId> needed = parts;
    for (const TermId part : parts) {
      if (terms_[part].kind == Term::Kind::Always) std::erase(needed, terms_[part].operands[0]);
    }
    return terms_.all(needed);
  }

  void add_transition(const Choice& choice) {
    const TermId guard = terms_.all(choice.guards);
    if (guard == Terms::kFalse) return;
    std::vector<TermId> on_state;
    std::vector<TermId> on_step;
    for (const TermId part : terms_.parts(guard, Term::Kind::And)) {
      (terms_[part].level == Level::Action ? on_step : on_state).push_back(part);
    }
    Transition transition = choice.transition;
    transition.state_guard = terms_.all(on_state);
    transition.step_guard = terms_.all(on_step);
    transition.target = phase_of(obligation(choice.next));
    automaton_.transitions.push_back(transition);
  }

  Terms& terms_;
  const Span& span_;
  Automaton automaton_;
  std::set<std::pair<TermId, bool>> numbered_;
  std::map<TermId, std::uint64_t> recurring_;
  std::map<TermId, Phase> phases_;
  std::vector<TermId> obligations_;
  std::vector<Choice> choices_;
  std::size_t branches_ = 0;
};

}  // namespace

Automaton automaton_of(Terms& terms, TermId formula, const Span& span) {
  return Tableau(terms, span).build(formula);
}

}  // namespace assay::checker::liveness
