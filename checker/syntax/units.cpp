// Modules, declarations and definitions.

#include "checker/syntax/grammar.hpp"

namespace assay::checker {
namespace {

using ast::Unit;
using ast::UnitKind;

bool is_name(const Token& token) { return token.kind == Token::Kind::Identifier; }

bool is_prefix(const Token& token) {
  return token.symbol != nullptr && token.symbol->fixity == Fixity::Prefix;
}

}  // namespace

ast::Module Grammar::module(const SourcePtr& source) {
  const Level level(*this);
  ast::Module result;
  result.source = source;
  in_.expect("----");
  in_.expect("MODULE");
  result.name = name();
  in_.expect("----");
  if (in_.accept("EXTENDS")) result.extends = names();
  while (!in_.accept("====")) {
    if (in_.peek().kind == Token::Kind::End) in_.fail("`====` to end module " + result.name.text);
    unit(source, result.units);
  }
  return result;
}

void Grammar::unit(const SourcePtr& source, std::vector<Unit>& units) {
  const Token& first = in_.peek();
  if (first.is("CONSTANT")) return declarations(UnitKind::Constant, units);
  if (first.is("VARIABLE")) return declarations(UnitKind::Variable, units);
  if (first.is("RECURSIVE")) return declarations(UnitKind::Recursive, units);
  if (in_.accept("USE") || in_.accept("HIDE")) return facts();
  if (first.is("EXTENDS")) {
    throw SourceError(first.span, "EXTENDS must come once, directly after the module's first line");
  }
  if (!in_.peek(1).is("MODULE") && in_.accept("----")) return;

  Unit result;
  if (first.is("----")) {
    result.kind = UnitKind::Module;
    result.module = std::make_shared<const ast::Module>(module(source));
    result.name = result.module->name;
  } else if (first.is("ASSUME") || first.is("AXIOM")) {
    result = statement(first.is("AXIOM") ? UnitKind::Axiom : UnitKind::Assume);
  } else if (first.is("THEOREM")) {
    result = statement(UnitKind::Theorem);
    proof();
    if (result.name.text.empty()) return;
  } else {
    const bool local = in_.accept("LOCAL");
    if (in_.peek().is("INSTANCE")) {
      instance(result);
    } else {
      result = definition();
    }
    result.local = local;
  }
  result.span = in_.since(first.span);
  units.push_back(std::move(result));
}

void Grammar::declarations(UnitKind kind, std::vector<Unit>& units) {
  in_.take();
  do {
    Unit& declared = units.emplace_back();
    declared.kind = kind;
    declared.name = kind == UnitKind::Variable ? name() : declared_name();
    declared.span = declared.name.span;
  } while (in_.accept(","));
}

// `x`, `F(_, _)`, `_ + _`, `_ ^+` or `-. _`.
ast::Name Grammar::declared_name() {
  if (is_prefix(in_.peek())) {
    ast::Name declared = symbol_name();
    in_.expect("_");
    return declared;
  }
  if (in_.accept("_")) {
    ast::Name declared = symbol_name();
    if (declared.arity == 2) in_.expect("_");
    return declared;
  }
  ast::Name declared = name();
  if (in_.accept("(")) {
    do {
      in_.expect("_");
      ++declared.arity;
    } while (in_.accept(","));
    in_.expect(")");
  }
  return declared;
}

Unit Grammar::statement(UnitKind kind) {
  Unit result;
  result.kind = kind;
  in_.take();
  if (in_.peek(1).is("==")) {
    result.name = name();
    in_.take();
  }
  result.body = kind == UnitKind::Theorem ? assertion() : expression();
  return result;
}

bool Grammar::at_definition() const {
  const Token& second = in_.peek(1);
  if (is_prefix(in_.peek())) return is_name(second) && in_.peek(2).is("==");
  if (!is_name(in_.peek())) return false;
  if (second.symbol != nullptr) return in_.peek(second.symbol->infix() ? 3 : 2).is("==");
  return in_.peek(second.is("(") || second.is("[") ? in_.past_group(1) : 1).is("==");
}

Unit Grammar::definition() {
  Unit result;
  const Span first = in_.peek().span;
  definition_head(result);
  in_.expect("==");
  if (result.kind == UnitKind::Function) {
    result.body.args.push_back(expression());
    result.body = finish(std::move(result.body));
  } else if (in_.peek().is("INSTANCE")) {
    instance(result);
  } else {
    result.body = expression();
  }
  result.span = in_.since(first);
  return result;
}

void Grammar::definition_head(Unit& unit) {
  if (is_prefix(in_.peek()) && at_definition()) {
    unit.name = symbol_name();
    unit.params.push_back(name());
    return;
  }
  if (!is_name(in_.peek())) in_.fail("a definition or a declaration");
  if (in_.peek(1).symbol != nullptr && at_definition()) {
    unit.params.push_back(name());
    unit.name = symbol_name();
    if (unit.name.arity == 2) unit.params.push_back(name());
    return;
  }
  unit.name = name();
  if (in_.peek().is("[")) {
    unit.kind = UnitKind::Function;
    unit.body = start(ast::Kind::Function);
    in_.take();
    binders(unit.body.binders, true);
    in_.expect("]");
  } else if (in_.accept("(")) {
    do {
      unit.params.push_back(declared_name());
    } while (in_.accept(","));
    in_.expect(")");
    unit.name.arity = static_cast<int>(unit.params.size());
  }
}

void Grammar::instance(Unit& unit) {
  unit.kind = UnitKind::Instance;
  in_.expect("INSTANCE");
  unit.target = name();
  if (!in_.accept("WITH")) return;
  do {
    ast::Name replaced = in_.peek().symbol != nullptr ? symbol_name() : name();
    in_.expect("<-");
    unit.substitutions.push_back({std::move(replaced), argument()});
  } while (in_.accept(","));
}

ast::Name Grammar::name() {
  if (!is_name(in_.peek())) in_.fail("a name");
  const Token& token = in_.take();
  return {std::string(token.text), token.span};
}

ast::Name Grammar::symbol_name() {
  if (in_.peek().symbol == nullptr) in_.fail("an operator symbol");
  const Token& token = in_.take();
  return {std::string(token.text), token.span, token.symbol->infix() ? 2 : 1};
}

std::vector<ast::Name> Grammar::names() {
  std::vector<ast::Name> list;
  do {
    list.push_back(name());
  } while (in_.accept(","));
  return list;
}

}  // namespace assay::checker
