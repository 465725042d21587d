// Proofs are read only to find where they end, so the levels of their steps play no part.

#include "checker/syntax/grammar.hpp"

namespace assay::checker {

ast::Expr Grammar::assertion() {
  const Level level(*this);
  if (in_.peek(1).is("::") && in_.peek(2).is("ASSUME")) {
    name();
    in_.take();
  }
  if (!in_.peek(in_.peek().is("[]") ? 1 : 0).is("ASSUME")) return expression();
  ast::Expr expr = start(ast::Kind::AssumeProve);
  in_.accept("[]");
  in_.take();
  do {
    hypothesis();
  } while (in_.accept(","));
  in_.accept("[]");
  in_.expect("PROVE");
  expression();
  return finish(std::move(expr));
}

void Grammar::hypothesis() {
  const bool fresh = in_.accept("NEW");
  const bool levelled = in_.accept("CONSTANT") || in_.accept("VARIABLE") || in_.accept("STATE") ||
                        in_.accept("ACTION") || in_.accept("TEMPORAL");
  if (!fresh && !levelled) {
    assertion();
    return;
  }
  declared_name();
  if (in_.accept("\\in")) expression();
}

void Grammar::proof() {
  while (true) {
    if (in_.accept("BY")) {
      facts();
    } else if (in_.peek().kind == Token::Kind::Step) {
      in_.take();
      proof_step();
    } else if (!in_.accept("PROOF") && !in_.accept("OBVIOUS") && !in_.accept("OMITTED")) {
      return;
    }
  }
}

void Grammar::proof_step() {
  if (in_.accept("QED")) return;
  if (in_.accept("USE") || in_.accept("HIDE")) return facts();
  std::vector<ast::Binder> bound;
  if (in_.accept("DEFINE") || at_definition()) {
    do {
      definition();
    } while (at_definition());
  } else if (in_.peek().is("INSTANCE")) {
    ast::Unit unused;
    instance(unused);
  } else if (in_.accept("TAKE")) {
    binders(bound, false);
  } else if (in_.accept("PICK")) {
    binders(bound, false);
    in_.expect(":");
    expression();
  } else if (in_.accept("HAVE") || in_.accept("WITNESS") || in_.accept("CASE")) {
    expressions();
  } else {
    in_.accept("SUFFICES");
    assertion();
  }
}

// What follows BY, USE or HIDE.
void Grammar::facts() {
  in_.accept("ONLY");
  if (!in_.peek().is("DEF")) {
    do {
      in_.accept("MODULE");
      expression();
    } while (in_.accept(","));
  }
  if (!in_.accept("DEF")) return;
  do {
    in_.accept("MODULE");
    reference();
  } while (in_.accept(","));
}

}  // namespace assay::checker
