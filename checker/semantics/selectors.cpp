// Names of subexpressions, such as `Op(a)!label(b)!2`.

#include <utility>

#include "checker/semantics/compiler.hpp"

namespace assay::checker {
namespace {

using ExprKind = ast::Kind;

/// The way from `expr` down to the label `name`, which no other label encloses.
bool find_label(const ast::Expr& expr, const std::string& name,
                std::vector<const ast::Expr*>& way) {
  way.push_back(&expr);
  if (expr.kind == ExprKind::Label && expr.text == name) {
    return true;
  }
  if (expr.kind != ExprKind::Label) {
    for (const ast::Expr& part : expr.args) {
      if (find_label(part, name, way)) {
        return true;
      }
    }
  }
  way.pop_back();
  return false;
}

std::vector<ast::Name> bound_names(const ast::Expr& expr) {
  std::vector<ast::Name> names;
  for (const ast::Binder& binder : expr.binders) {
    names.insert(names.end(), binder.names.begin(), binder.names.end());
  }
  return names;
}

/// The parts of `expr` that a number selects among.
std::vector<const ast::Expr*> operands_of(const ast::Expr& expr) {
  std::vector<const ast::Expr*> operands;
  for (const ast::Binder& binder : expr.binders) {
    if (!binder.set.empty()) {
      operands.push_back(binder.set.data());
    }
  }
  if (expr.binders.empty()) {
    for (const ast::Expr& part :
         expr.kind == ExprKind::Qualified ? expr.args.back().args : expr.args) {
      operands.push_back(&part);
    }
  }

  if (expr.kind == ExprKind::Record || expr.kind == ExprKind::RecordSet) {
    std::erase_if(operands,
                  [&](const ast::Expr* part) { return (part - expr.args.data()) % 2 == 0; });
  }
  if (expr.kind == ExprKind::WeakFair || expr.kind == ExprKind::StrongFair) {
    std::swap(operands[0], operands[1]);
  }
  return operands;
}

/// A CASE as a tuple of its arms, each a pair; OTHER's guard counts as TRUE.
ast::Expr in_pairs(const ast::Expr& choice) {
  ast::Expr arms;
  for (std::size_t i = 0; i < choice.args.size(); i += 2) {
    ast::Expr& arm = arms.args.emplace_back();
    arm.kind = ExprKind::Tuple;
    arm.span = choice.args[i].span;
    arm.args = {choice.args[i], choice.args[std::min(i + 1, choice.args.size() - 1)]};
    if (i + 1 == choice.args.size()) {
      arm.args[0] = {};
      arm.args[0].text = "TRUE";
    }
  }
  return arms;
}

const ast::Expr& numbered(const ast::Expr& expr, const ast::Expr& selector) {
  const auto operands = operands_of(expr);
  std::size_t position = std::strtoul(selector.text.c_str(), nullptr, 10);
  if (selector.text == "<<" || selector.text == ">>") {
    position = selector.text == "<<" ? 1 : operands.size();
  }
  if (position < 1 || position > operands.size()) {
    throw SourceError(selector.span, "this selects no subexpression that can be evaluated");
  }
  return *operands[position - 1];
}

const ast::Expr& without_labels(const ast::Expr& expr) {
  return expr.kind == ExprKind::Label ? without_labels(expr.args[0]) : expr;
}

const std::vector<ast::Name>& parameters_of(const Binding& op, const Span& span) {
  if (op.parameters == nullptr) {
    throw SourceError(span, std::string(op.name) + " has no subexpressions to select");
  }
  return *op.parameters;
}

/// The `count` arguments of one part of a name: those `given`, or else the first of the `spare`.
std::span<const ast::Expr> arguments_for(std::size_t count, std::span<const ast::Expr> given,
                                         std::span<const ast::Expr>& spare, const Span& span) {
  if (given.empty() && count <= spare.size()) {
    return std::exchange(spare, spare.subspan(count)).first(count);
  }
  if (given.size() != count) {
    throw SourceError(span, "expected " + count_of(count, "argument") + " in this name");
  }
  return given;
}

}  // namespace

Term Compiler::select(const Use& use, const Scope& scope, const Span& span) {
  const bool has_spare = use.selectors.back().text == kSpareArguments;
  Arguments spare = has_spare ? Arguments(use.selectors.back().args) : Arguments();
  Term term;
  const auto enter = [&](const std::vector<ast::Name>& names, Arguments arguments,
                         const ast::Expr& body) {
    arguments = arguments_for(names.size(), arguments, spare, span);
    ast::Expr& lasting = made_.emplace_back();
    lasting.binders.push_back({names, false, {}});
    term = {&body, substitute(term.scope, lasting.binders[0].names, arguments, scope)};
  };
  const auto enter_operator = [&](const Binding& op, Arguments arguments) {
    term.scope = op.term.scope;
    enter(parameters_of(op, span), arguments, *op.term.expr);
  };
  enter_operator(*use.binding, use.arguments);
  for (const ast::Expr& selector :
       use.selectors.first(use.selectors.size() - (has_spare ? 1 : 0))) {
    const std::string& text = selector.text;
    if (std::vector<const ast::Expr*> way; find_label(*term.expr, text, way)) {
      for (const ast::Expr* outer : way) {
        term.scope = declare_let(outer->units, term.scope, false);
      }
      enter(bound_names(*way.back()), selector.args, way.back()->args[0]);
      continue;
    }
    const ast::Expr& expr = without_labels(*term.expr);
    term.scope = declare_let(expr.units, term.scope, false);
    if ((text.empty() || text == "@") && !expr.binders.empty()) {
      enter(bound_names(expr), selector.args, expr.args[0]);
    } else if (const Binding* op = expr.units.empty() ? nullptr : Names::find(term.scope, text)) {
      enter_operator(*op, selector.args);
    } else if (text != ":") {
      term.expr = &numbered(expr.kind == ExprKind::Case ? made_.emplace_back(in_pairs(expr)) : expr,
                            selector);
    }
  }
  return term;
}

}  // namespace assay::checker
