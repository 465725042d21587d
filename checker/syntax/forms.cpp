// The expressions that open with a keyword or a bracket.

#include <algorithm>

#include "checker/syntax/grammar.hpp"

namespace assay::checker {
namespace {

using ast::Expr;
using ast::Kind;

bool is_bare_name(const Expr& expr) { return expr.kind == Kind::Apply && expr.args.empty(); }

/// Takes `expr` apart if it is `x \in S` or `<<x, y>> \in S` and begins with the token `first`.
std::optional<ast::Binder> as_binder(Expr& expr, const Token& first) {
  if (expr.kind != Kind::Apply || expr.text != "\\in" || expr.args.size() != 2 || first.is("(")) {
    return std::nullopt;
  }
  const Expr& left = expr.args[0];
  ast::Binder binder;
  binder.tuple = left.kind == Kind::Tuple;
  const auto names = binder.tuple ? std::span(left.args) : std::span(&left, 1);
  if (names.empty() || !std::all_of(names.begin(), names.end(), is_bare_name)) return std::nullopt;
  for (const Expr& name : names) binder.names.push_back({name.text, name.span});
  binder.set.push_back(std::move(expr.args[1]));
  return binder;
}

}  // namespace

std::optional<Expr> Grammar::keyword_form() {
  const Token& token = in_.peek();
  if (token.is("{")) return braces();
  if (token.is("<<")) return angles();
  if (token.is("[")) return brackets();
  if (token.is("IF")) return conditional();
  if (token.is("CASE")) return cases();
  if (token.is("LET")) return let();
  if (token.is("\\A")) return quantifier(Kind::Forall);
  if (token.is("\\E")) return quantifier(Kind::Exists);
  if (token.is("\\AA")) return quantifier(Kind::TemporalForall);
  if (token.is("\\EE")) return quantifier(Kind::TemporalExists);
  if (token.is("CHOOSE")) return quantifier(Kind::Choose);
  if (token.is("LAMBDA")) return quantifier(Kind::Lambda);
  if (token.is("WF_")) return fairness(Kind::WeakFair);
  if (token.is("SF_")) return fairness(Kind::StrongFair);
  return std::nullopt;
}

Expr Grammar::conditional() {
  Expr expr = start(Kind::If);
  for (const std::string_view keyword : {"IF", "THEN", "ELSE"}) {
    in_.expect(keyword);
    expr.args.push_back(expression());
  }
  return finish(std::move(expr));
}

Expr Grammar::cases() {
  Expr expr = start(Kind::Case);
  in_.take();
  bool other = false;
  do {
    other = !expr.args.empty() && in_.accept("OTHER");
    if (!other) expr.args.push_back(expression());
    in_.expect("->");
    expr.args.push_back(expression());
  } while (!other && inside_item() && in_.accept("[]"));
  return finish(std::move(expr));
}

Expr Grammar::let() {
  Expr expr = start(Kind::Let);
  in_.take();
  do {
    if (in_.peek().is("RECURSIVE")) {
      declarations(ast::UnitKind::Recursive, expr.units);
    } else if (expr.units.empty() || at_definition()) {
      expr.units.push_back(definition());
    } else {
      in_.fail("`IN` or another definition");
    }
  } while (!in_.accept("IN"));
  expr.args.push_back(expression());
  return finish(std::move(expr));
}

Expr Grammar::quantifier(Kind kind) {
  Expr expr = start(kind);
  in_.take();
  if (kind == Kind::Lambda || kind == Kind::TemporalForall || kind == Kind::TemporalExists) {
    expr.binders.emplace_back().names = names();
  } else {
    binders(expr.binders, false);
  }
  const auto& first = expr.binders.front();
  if (kind == Kind::Choose &&
      (expr.binders.size() > 1 || (!first.tuple && first.names.size() > 1))) {
    throw SourceError(in_.since(expr.span), "CHOOSE binds one name, or one tuple of names");
  }
  in_.expect(":");
  expr.args.push_back(expression());
  return finish(std::move(expr));
}

Expr Grammar::fairness(Kind kind) {
  Expr expr = start(kind);
  in_.take();
  Expr variables = subscript(true);
  in_.expect("(");
  expr.args.push_back(expression());
  in_.expect(")");
  expr.args.push_back(std::move(variables));
  return finish(std::move(expr));
}

Expr Grammar::subscript(bool before_action) {
  const Level level(*this);
  return in_.peek().kind == Token::Kind::Identifier ? reference(before_action) : primary();
}

Expr Grammar::braces() {
  Expr expr = start(Kind::Set);
  in_.take();
  const Token& first = in_.peek();
  if (!first.is("}")) expr.args = expressions();
  if (expr.args.size() == 1 && in_.accept(":")) {
    if (auto binder = as_binder(expr.args[0], first)) {
      expr.kind = Kind::SetFilter;
      expr.binders.push_back(std::move(*binder));
      expr.args[0] = expression();
    } else {
      expr.kind = Kind::SetMap;
      binders(expr.binders, true);
    }
  }
  in_.expect("}");
  return finish(std::move(expr));
}

Expr Grammar::angles() {
  Expr expr = start(Kind::Tuple);
  in_.take();
  if (!in_.peek().is(">>")) expr.args = expressions();
  if (expr.args.size() == 1 && in_.accept(">>_")) {
    expr.kind = Kind::AngleAction;
    expr.args.push_back(subscript(false));
  } else if (!in_.accept(">>")) {
    in_.fail("`,` or `>>`");
  }
  return finish(std::move(expr));
}

Expr Grammar::brackets() {
  Expr expr = start(Kind::Function);
  in_.take();
  const Token& first = in_.peek();
  const Token& second = in_.peek(1);
  if (first.word() && (second.is("|->") || second.is(":"))) {
    expr.kind = second.is(":") ? Kind::RecordSet : Kind::Record;
    do {
      expr.args.push_back(field());
      in_.expect(second.text);
      expr.args.push_back(expression());
    } while (in_.accept(","));
  } else if (first.word() && second.is(",")) {
    binders(expr.binders, true);
  } else {
    expr.args.push_back(expression());
    if (in_.accept("]_")) {
      expr.kind = Kind::BoxAction;
      expr.args.push_back(subscript(false));
      return finish(std::move(expr));
    }
    if (in_.accept("->")) {
      expr.kind = Kind::FunctionSet;
      expr.args.push_back(expression());
    } else if (in_.accept("EXCEPT")) {
      expr.kind = Kind::Except;
      do {
        expr.args.push_back(update());
      } while (in_.accept(","));
    } else if (auto binder = as_binder(expr.args[0], first)) {
      expr.args.clear();
      expr.binders.push_back(std::move(*binder));
      if (in_.accept(",")) binders(expr.binders, true);
    } else {
      in_.fail("`EXCEPT`, `->` or `]_`");
    }
  }
  if (expr.kind == Kind::Function) {
    in_.expect("|->");
    expr.args.push_back(expression());
  }
  in_.expect("]");
  return finish(std::move(expr));
}

Expr Grammar::update() {
  Expr expr = start(Kind::Update);
  in_.expect("!");
  do {
    expr.args.push_back(key());
  } while (in_.peek().is("[") || in_.peek().is("."));
  in_.expect("=");
  expr.args.push_back(expression());
  return finish(std::move(expr));
}

void Grammar::binders(std::vector<ast::Binder>& list, bool need_sets) {
  do {
    ast::Binder binder;
    binder.tuple = in_.accept("<<");
    binder.names = names();
    if (binder.tuple) in_.expect(">>");
    if (in_.accept("\\in")) {
      binder.set.push_back(expression());
    } else if (need_sets || !list.empty() || in_.peek().is(",")) {
      in_.fail("`\\in`");
    }
    list.push_back(std::move(binder));
  } while (in_.accept(","));
}

}  // namespace assay::checker
