// Operators, junction lists and references to names.

#include <algorithm>
#include <utility>

#include "checker/syntax/grammar.hpp"
#include "checker/syntax/parser.hpp"

namespace assay::checker {
namespace {

using ast::Expr;
using ast::Kind;

bool is_bullet(const Token& token) { return token.is("/\\") || token.is("\\/"); }

/// The operator that `token` is before an operand, where `-` is negation.
const OperatorSymbol* as_prefix(const Token& token) {
  static const OperatorSymbol* const negation = find_operator("-.");
  if (token.is("-")) return negation;
  return token.symbol != nullptr && token.symbol->fixity == Fixity::Prefix ? token.symbol : nullptr;
}

/// True if the operand between two operators belongs to the one on its right.
bool binds_right(const Token& left, const Token& right) {
  if (left.symbol->low > right.symbol->high) return false;
  if (left.symbol->high < right.symbol->low) return true;
  if (left.symbol == right.symbol && left.symbol->fixity == Fixity::LeftInfix) return false;
  throw SourceError(right.span, "precedence conflict between `" + std::string(left.span.text()) +
                                    "` and `" + std::string(right.span.text()) + "`; " +
                                    (is_bullet(left) ? "align the bullets or add parentheses"
                                                     : "add parentheses"));
}

}  // namespace

Grammar::Level::Level(Grammar& grammar) : depth_(grammar.depth_) {
  if (depth_ >= kMaxNesting) {
    throw SourceError(grammar.in_.peek().span,
                      "nesting is deeper than the limit of " + std::to_string(kMaxNesting));
  }
  ++depth_;
}

Expr Grammar::start(Kind kind) const {
  Expr expr;
  expr.kind = kind;
  expr.span = in_.peek().span;
  return expr;
}

Expr Grammar::finish(Expr expr) const {
  expr.span = in_.since(expr.span);
  const auto stand_on = [&](const Expr& child) {
    expr.height = std::max(expr.height, static_cast<std::uint16_t>(child.height + 1));
  };
  for (const Expr& arg : expr.args) stand_on(arg);
  for (const auto& binder : expr.binders) {
    for (const Expr& set : binder.set) stand_on(set);
  }
  for (const auto& unit : expr.units) {
    stand_on(unit.body);
    for (const auto& substitution : unit.substitutions) stand_on(substitution.value);
  }
  if (expr.height > kMaxExpressionHeight) {
    throw SourceError(expr.span, "this expression's nesting is deeper than the limit of " +
                                     std::to_string(kMaxExpressionHeight) + " operators");
  }
  return expr;
}

// Reads an operand and each operator after it that binds tighter than `left`.
Expr Grammar::operation(const Token* left) {
  const Level level(*this);
  const Span first = in_.peek().span;
  Expr result = operand(left);
  while (inside_item()) {
    const Token& next = in_.peek();
    const bool selects = next.is("[") || next.is(".");
    if (!selects && (next.symbol == nullptr || next.symbol->fixity == Fixity::Prefix)) break;
    if (!selects && left != nullptr && !binds_right(*left, next)) break;
    result = suffix(std::move(result), first);
  }
  return result;
}

Expr Grammar::suffix(Expr operand, const Span& first) {
  const Token& token = in_.peek();
  Expr expr = start(token.symbol == nullptr ? Kind::Index : Kind::Apply);
  expr.span = first;
  expr.args.push_back(std::move(operand));
  if (token.symbol == nullptr) {
    expr.args.push_back(key());
    return finish(std::move(expr));
  }
  expr.text = in_.take().text;
  if (token.symbol->infix()) {
    const bool chains = is_bullet(token) || token.is("\\X");
    do {
      expr.args.push_back(operation(&token));
    } while (chains && inside_item() && in_.accept(token.text));
  }
  return finish(std::move(expr));
}

Expr Grammar::operand(const Token* left) {
  Token token = in_.peek();
  if (!inside_item() && token.kind != Token::Kind::End) {
    in_.fail("an expression to the right of the bullet in column " +
             std::to_string(bullet_column_));
  }
  if (is_bullet(token)) return junction_list();
  if (token.kind == Token::Kind::Identifier &&
      in_.peek(in_.peek(1).is("(") ? in_.past_group(1) : 1).is("::")) {
    return label(left);
  }
  token.symbol = as_prefix(token);
  if (token.symbol == nullptr) return primary();
  Expr expr = start(Kind::Apply);
  expr.text = token.symbol->name;
  in_.take();
  expr.args.push_back(operation(&token));
  return finish(std::move(expr));
}

Expr Grammar::junction_list() {
  const Token& bullet = in_.peek();
  Expr list = start(Kind::Apply);
  list.text = bullet.text;
  const int outer = std::exchange(bullet_column_, bullet.column);
  while (in_.peek().column == bullet.column && in_.accept(bullet.text)) {
    list.args.push_back(expression());
  }
  bullet_column_ = outer;
  return finish(std::move(list));
}

Expr Grammar::primary() {
  const Token& token = in_.peek();
  if (token.kind == Token::Kind::Identifier || token.kind == Token::Kind::Step ||
      (token.symbol != nullptr && in_.peek(1).is("("))) {
    return reference();
  }
  if (in_.accept("(")) {
    Expr inner = expression();
    in_.expect(")");
    return inner;
  }
  if (auto form = keyword_form()) return std::move(*form);

  Expr expr = start(Kind::At);
  if (token.kind == Token::Kind::Number) {
    expr.kind = Kind::Number;
    expr.number = number_value(token);
  } else if (token.kind == Token::Kind::Decimal) {
    expr.kind = Kind::Decimal;
    expr.text = token.text;
  } else if (token.kind == Token::Kind::String) {
    expr.kind = Kind::String;
    expr.text = string_value(token);
  } else if (!token.is("@")) {
    in_.fail("an expression");
  }
  in_.take();
  return expr;
}

Expr Grammar::reference(bool before_action) {
  Expr first = reference_part(before_action);
  if (!in_.peek().is("!")) return first;
  Expr qualified = start(Kind::Qualified);
  qualified.span = first.span;
  qualified.args.push_back(std::move(first));
  while (in_.accept("!")) qualified.args.push_back(reference_part(before_action));
  return finish(std::move(qualified));
}

// In `WF_v(A)` the last parentheses hold the action, not arguments of `v`.
Expr Grammar::reference_part(bool before_action) {
  Expr part = start(Kind::Apply);
  const Token& token = in_.peek();
  const bool selector = token.is("<<") || token.is(">>") || token.is(":") || token.is("@") ||
                        token.kind == Token::Kind::Number || token.kind == Token::Kind::Step;
  if (token.kind == Token::Kind::Identifier || token.symbol != nullptr || selector) {
    part.text = in_.take().text;
  } else if (!token.is("(")) {
    in_.fail("a name");
  }
  bool has_arguments = in_.peek().is("(") && !selector;
  if (has_arguments && before_action) {
    const Token& after = in_.peek(in_.past_group(0));
    has_arguments = after.is("!") || after.is("(");
  }
  if (part.text.empty() && !has_arguments) in_.fail("a name");
  if (has_arguments) {
    in_.take();
    do {
      part.args.push_back(argument());
    } while (in_.accept(","));
    if (!in_.accept(")")) in_.fail("`,` or `)`");
  }
  return finish(std::move(part));
}

// A label never changes how the operators around it group.
Expr Grammar::label(const Token* left) {
  Expr expr = start(Kind::Label);
  expr.text = in_.take().text;
  if (in_.accept("(")) {
    expr.binders.emplace_back().names = names();
    in_.expect(")");
  }
  in_.expect("::");
  expr.args.push_back(operation(left));
  return finish(std::move(expr));
}

// An expression, or an operator symbol that is itself the argument.
Expr Grammar::argument() {
  const Token& token = in_.peek();
  const Token& after = in_.peek(1);
  const bool ends = after.is(",") || after.is(")") || after.is("====") || after.is("----");
  const bool opens = as_prefix(token) != nullptr || is_bullet(token) || after.is("(");
  if (token.symbol == nullptr || (opens && !ends)) return expression();
  Expr symbol = start(Kind::Apply);
  symbol.text = in_.take().text;
  return symbol;
}

Expr Grammar::field() {
  if (!in_.peek().word()) in_.fail("the name of a field");
  Expr expr = start(Kind::String);
  expr.text = in_.take().span.text();
  return expr;
}

// `.field`, `[e]` or `[e1, e2]`.
Expr Grammar::key() {
  if (in_.accept(".")) return field();
  Expr tuple = start(Kind::Tuple);
  in_.expect("[");
  tuple.args = expressions();
  if (!in_.accept("]")) in_.fail("`,` or `]`");
  return tuple.args.size() == 1 ? std::move(tuple.args.front()) : finish(std::move(tuple));
}

std::vector<Expr> Grammar::expressions() {
  std::vector<Expr> list;
  do {
    list.push_back(expression());
  } while (in_.accept(","));
  return list;
}

}  // namespace assay::checker
