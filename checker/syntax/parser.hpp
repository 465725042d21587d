#pragma once

#include <string>
#include <vector>

#include "checker/syntax/ast.hpp"

namespace assay::checker {

/// How deep brackets, prefix forms, proofs and modules may nest.
inline constexpr int kMaxNesting = 500;
/// How tall an expression's tree may be; each link of a chain such as `a + b + c` adds a level.
inline constexpr int kMaxExpressionHeight = 2000;

/// The first module in `source`; text before and after it is ignored. Throws `SourceError`.
ast::Module parse_module(const SourcePtr& source);

/// Every outermost module in `source`, for a file that holds a spec and the modules that it uses.
/// The first must parse; text after it that is no module is ignored.
std::vector<ast::Module> parse_modules(const SourcePtr& source);

/// `source` as one expression. Throws `SourceError`.
ast::LoneExpr parse_expression(const SourcePtr& source);

/// A sentence to add to an error about an unknown name when `module` has a PlusCal algorithm with
/// no translation; otherwise empty.
std::string missing_translation(const ast::Module& module);

}  // namespace assay::checker
