#include "checker/liveness/lasso.hpp"

#include <algorithm>

namespace assay::checker::liveness {
namespace {

/// For each step, whether a formula holds of the behaviour from there on.
using Truths = std::vector<bool>;

Truths negated(Truths truths) {
  truths.flip();
  return truths;
}

Truths either(Truths left, const Truths& right) {
  for (std::size_t i = 0; i < left.size(); ++i) left[i] = left[i] || right[i];
  return left;
}

Truths eventually(const Lasso& lasso, Truths truths) {
  bool later = std::find(truths.begin() + lasso.loop, truths.end(), true) != truths.end();
  for (std::size_t i = truths.size(); i-- > 0;) {
    later = later || truths[i];
    truths[i] = later;
  }
  return truths;
}

Truths always(const Lasso& lasso, const Truths& truths) {
  return negated(eventually(lasso, negated(truths)));
}

Truths truths_of(const Lasso& lasso, const Formula& formula) {
  using enum Formula::Kind;
  std::vector<Truths> operands;
  for (const Formula& operand : formula.operands) operands.push_back(truths_of(lasso, operand));
  const auto often = [&](const Truths& truths) { return always(lasso, eventually(lasso, truths)); };
  Truths result(lasso.steps);
  switch (formula.kind) {
    case Predicate:
      for (std::size_t i = 0; i < lasso.steps; ++i) result[i] = lasso.holds(formula.predicate, i);
      break;
    case Not:
      return negated(operands[0]);
    case And:
      for (const Truths& operand : operands) result = either(result, negated(operand));
      return negated(result);
    case Or:
      for (const Truths& operand : operands) result = either(result, operand);
      break;
    case Implies:
      return either(negated(operands[0]), operands[1]);
    case Always:
      return always(lasso, operands[0]);
    case Eventually:
      return eventually(lasso, operands[0]);
    case LeadsTo:
      return always(lasso, either(negated(operands[0]), eventually(lasso, operands[1])));
    case WeakFair:
      return either(often(negated(operands[0])), often(operands[1]));
    case StrongFair:
      return either(negated(often(operands[0])), often(operands[1]));
  }
  return result;
}

}  // namespace

bool satisfies(const Lasso& lasso, const Formula& formula) { return truths_of(lasso, formula)[0]; }

}  // namespace assay::checker::liveness
