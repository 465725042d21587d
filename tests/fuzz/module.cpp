#include <cstdlib>

#include "checker/syntax/parser.hpp"
#include "tests/fuzz/fuzz.hpp"

namespace {

using namespace assay::checker;

/// Messages quote spans, so each must lie inside its parent's.
void check_spans(const ast::Expr& expr) {
  if (expr.span.begin > expr.span.end || expr.span.end > expr.span.source->text.size())
    std::abort();
  for (const ast::Expr& arg : expr.args) {
    if (arg.span.begin < expr.span.begin || arg.span.end > expr.span.end) std::abort();
    check_spans(arg);
  }
}

}  // namespace

void fuzz(std::string_view input) {
  try {
    const SourcePtr source = make_source("Fuzz.tla", input);
    if (input.starts_with('(')) return check_spans(parse_expression(source).expr);
    for (const ast::Module& module : parse_modules(source)) {
      missing_translation(module);
      for (const ast::Unit& unit : module.units) {
        describe(unit.span, "");
        if (unit.body.span.source != nullptr) check_spans(unit.body);
      }
    }
  } catch (const SourceError&) {
  }
}
