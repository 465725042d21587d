#include "checker/liveness/terms.hpp"

#include <algorithm>

namespace assay::checker::liveness {
namespace {

using TermKind = Term::Kind;

TermKind dual(TermKind kind) {
  switch (kind) {
    case TermKind::Holds:
      return TermKind::Fails;
    case TermKind::Fails:
      return TermKind::Holds;
    case TermKind::And:
      return TermKind::Or;
    case TermKind::Or:
      return TermKind::And;
    case TermKind::Always:
      return TermKind::Eventually;
    default:
      return TermKind::Always;
  }
}

}  // namespace

Terms::Terms() {
  make(TermKind::And, 0, {});
  make(TermKind::Or, 0, {});
}

TermId Terms::of_property(const Formula& formula, Evaluator& evaluator) {
  const std::size_t first = atoms_.size();
  const TermId id = translate(formula, evaluator);
  for (std::size_t atom = first; atom < atoms_.size(); ++atom) atoms_[atom].in_property = true;
  return id;
}

TermId Terms::of_specification(const Formula& formula, Evaluator& evaluator) {
  return translate(formula, evaluator);
}

TermId Terms::translate(const Formula& formula, Evaluator& evaluator) {
  using enum Formula::Kind;
  if (formula.kind == Predicate) return leaf(formula.predicate, evaluator);
  if (formula.kind == WeakFair || formula.kind == StrongFair) return fairness(formula, evaluator);
  std::vector<TermId> operands;
  for (const Formula& operand : formula.operands) {
    operands.push_back(translate(operand, evaluator));
  }
  switch (formula.kind) {
    case Not:
      return negation(operands[0]);
    case And:
      return all(operands);
    case Or:
      return any(operands);
    case Implies:
      return any({negation(operands[0]), operands[1]});
    case Always:
      return always(operands[0]);
    case Eventually:
      return eventually(operands[0]);
    default:
      return always(any({negation(operands[0]), eventually(operands[1])}));
  }
}

TermId Terms::fairness(const Formula& formula, Evaluator& evaluator) {
  const TermId disabled = negation(translate(formula.operands[0], evaluator));
  const TermId taken = translate(formula.operands[1], evaluator);
  if (terms_[taken].kind == TermKind::Holds) atoms_[terms_[taken].atom].changes_state = true;
  if (formula.kind == Formula::Kind::WeakFair) return always(eventually(any({disabled, taken})));
  return any({eventually(always(disabled)), always(eventually(taken))});
}

TermId Terms::leaf(const Predicate& predicate, Evaluator& evaluator) {
  if (predicate.level == Level::Constant) return evaluator.holds(predicate, {}) ? kTrue : kFalse;
  const auto [entry, is_new] = atom_numbers_.try_emplace(predicate.definition, atoms_.size());
  if (is_new) atoms_.push_back({&predicate, predicate.level == Level::Action});
  return make(TermKind::Holds, entry->second, {});
}

AtomId Terms::atom_of(const Predicate& predicate) const {
  return atom_numbers_.at(predicate.definition);
}

TermId Terms::negation(TermId id) {
  if (const auto known = negations_.find(id); known != negations_.end()) return known->second;
  Term term = terms_[id];
  for (TermId& operand : term.operands) operand = negation(operand);
  const TermKind kind = dual(term.kind);
  if (kind == TermKind::And || kind == TermKind::Or) {
    return negations_[id] = junction(kind, term.operands);
  }
  if (term.is_temporal()) return negations_[id] = modality(kind, term.operands[0]);
  return make(kind, term.atom, {});
}

std::vector<TermId> Terms::parts(TermId id, TermKind kind) const {
  return terms_[id].kind == kind ? terms_[id].operands : std::vector{id};
}

TermId Terms::junction(TermKind kind, const std::vector<TermId>& operands) {
  const TermId decisive = kind == TermKind::And ? kFalse : kTrue;
  std::vector<TermId> flat;
  for (const TermId operand : operands) {
    for (const TermId part : parts(operand, kind)) flat.push_back(part);
  }
  std::sort(flat.begin(), flat.end());
  flat.erase(std::unique(flat.begin(), flat.end()), flat.end());
  for (const TermId part : flat) {
    const bool has_opposite = terms_[part].kind == TermKind::Fails &&
                              std::binary_search(flat.begin(), flat.end(), negation(part));
    if (part == decisive || has_opposite) return decisive;
  }
  return flat.size() == 1 ? flat[0] : make(kind, 0, flat);
}

TermId Terms::modality(TermKind kind, TermId operand) {
  Term term = terms_[operand];
  if (term.is_limit || term.kind == kind) return operand;
  // `[]` distributes over `/\`, and `<>` over `\/`. That bares fairness, and splits a large search
  // for a violation into small ones.
  const TermKind spread = kind == TermKind::Always ? TermKind::And : TermKind::Or;
  if (term.kind == spread && term.is_temporal()) {
    for (TermId& part : term.operands) part = modality(kind, part);
    return junction(spread, term.operands);
  }
  // A limit is as true of one suffix as of another, so it comes out of the other junction too.
  const auto limits = std::partition(term.operands.begin(), term.operands.end(),
                                     [&](TermId part) { return !terms_[part].is_limit; });
  if (term.kind == dual(spread) && limits != term.operands.end()) {
    std::vector<TermId> parts(limits, term.operands.end());
    parts.push_back(modality(kind, junction(term.kind, {term.operands.begin(), limits})));
    return junction(term.kind, parts);
  }
  return make(kind, 0, {operand});
}

TermId Terms::make(TermKind kind, AtomId atom, std::vector<TermId> operands) {
  const auto [entry, is_new] = numbers_.try_emplace({kind, atom, operands}, terms_.size());
  if (!is_new) return entry->second;
  Term term{kind, atom, std::move(operands)};
  if (kind == TermKind::Holds || kind == TermKind::Fails) {
    term.level = atoms_[atom].is_action ? Level::Action : Level::State;
  } else if (kind == TermKind::Always || kind == TermKind::Eventually) {
    term.level = Level::Temporal;
    term.is_limit = terms_[term.operands[0]].kind == dual(kind);
  } else {
    term.is_limit = true;
    for (const TermId operand : term.operands) {
      term.level = std::max(term.level, terms_[operand].level);
      term.is_limit = term.is_limit && terms_[operand].is_limit;
    }
  }
  terms_.push_back(std::move(term));
  return entry->second;
}

}  // namespace assay::checker::liveness
