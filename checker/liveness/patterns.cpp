#include "checker/liveness/patterns.hpp"

#include <algorithm>

namespace assay::checker::liveness {
namespace {

using TermKind = Term::Kind;

/// A conjunction is multiplied out only into this many cases; the automaton takes the rest.
constexpr std::size_t kMaxCases = 4096;

std::optional<Condition> as_condition(Terms& terms, TermId id) {
  if (!terms[id].is_limit) return std::nullopt;
  Condition condition;
  for (const TermId part : terms.parts(id, TermKind::Or)) {
    const TermKind kind = terms[part].kind;
    if (kind == TermKind::And) return std::nullopt;
    const TermId body = terms[terms[part].operands[0]].operands[0];
    if (terms[body].is_temporal()) return std::nullopt;
    if (kind == TermKind::Always) {
      condition.recurring = terms.any({condition.recurring, body});
    } else if (condition.settled == Terms::kFalse) {
      condition.settled = body;
    } else {
      return std::nullopt;
    }
  }
  return condition;
}

bool joins_a_limit(const Terms& terms, TermId id) {
  const Term& term = terms[id];
  if (term.is_limit) return true;
  return (term.kind == TermKind::And || term.kind == TermKind::Or) &&
         std::any_of(term.operands.begin(), term.operands.end(),
                     [&](TermId operand) { return joins_a_limit(terms, operand); });
}

/// Terms whose disjunction is `id`. A condition is never split, and a conjunct only to bring the
/// conditions in it to the top.
std::vector<TermId> cases(Terms& terms, TermId id) {
  const Term term = terms[id];
  if (id == Terms::kFalse) return {};
  if (!term.is_temporal() || as_condition(terms, id)) return {id};
  std::vector<TermId> found;
  if (term.kind == TermKind::Or) {
    for (const TermId operand : term.operands) {
      for (const TermId each : cases(terms, operand)) found.push_back(each);
    }
    return found;
  }
  found = {Terms::kTrue};
  for (const TermId conjunct : terms.parts(id, TermKind::And)) {
    std::vector<TermId> factors{conjunct};
    if (conjunct != id && joins_a_limit(terms, conjunct)) factors = cases(terms, conjunct);
    if (found.size() * factors.size() > kMaxCases) factors = {conjunct};
    std::vector<TermId> products;
    for (const TermId left : found) {
      for (const TermId right : factors) products.push_back(terms.all({left, right}));
    }
    found = std::move(products);
  }
  std::erase(found, Terms::kFalse);
  return found;
}

Pattern pattern_of(Terms& terms, TermId id, const TemporalProperty& property) {
  Pattern pattern;
  pattern.property = &property;
  std::vector<TermId> rest;
  for (const TermId conjunct : terms.parts(id, TermKind::And)) {
    if (const auto condition = as_condition(terms, conjunct)) {
      pattern.conditions.push_back(*condition);
    } else {
      rest.push_back(conjunct);
    }
  }
  pattern.automaton = automaton_of(terms, terms.all(rest), property.formula.span);
  return pattern;
}

}  // namespace

std::vector<Pattern> violation_patterns(const Model& model, Terms& terms, Evaluator& evaluator) {
  std::vector<TermId> negations;
  for (const TemporalProperty& property : model.temporal_properties()) {
    negations.push_back(terms.negation(terms.of_property(property.formula, evaluator)));
  }
  std::vector<TermId> conjuncts;
  for (const Formula& formula : model.fairness()) {
    conjuncts.push_back(terms.of_specification(formula, evaluator));
  }
  const TermId fairness = terms.all(conjuncts);
  std::vector<Pattern> patterns;
  for (std::size_t i = 0; i < negations.size(); ++i) {
    for (const TermId breach : cases(terms, negations[i])) {
      for (const TermId fair_breach : cases(terms, terms.all({breach, fairness}))) {
        patterns.push_back(pattern_of(terms, fair_breach, model.temporal_properties()[i]));
      }
    }
  }
  return patterns;
}

}  // namespace assay::checker::liveness
