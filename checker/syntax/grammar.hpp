#pragma once

#include <optional>
#include <vector>

#include "checker/syntax/ast.hpp"
#include "checker/syntax/lexer.hpp"

namespace assay::checker {

/// The recursive-descent parser behind parser.hpp. Each method reads the form that it is named
/// after, or throws `SourceError`.
class Grammar {
 public:
  explicit Grammar(TokenCursor& in) : in_(in) {}

  ast::Module module(const SourcePtr& source);
  ast::Expr expression() { return operation(nullptr); }

 private:
  /// Counts one level of nesting while it lives.
  class Level {
   public:
    explicit Level(Grammar& grammar);
    ~Level() { --depth_; }
    Level(const Level&) = delete;
    Level& operator=(const Level&) = delete;

   private:
    int& depth_;
  };

  // units.cpp
  void unit(const SourcePtr& source, std::vector<ast::Unit>& units);
  void declarations(ast::UnitKind kind, std::vector<ast::Unit>& units);
  ast::Name declared_name();
  ast::Unit statement(ast::UnitKind kind);
  [[nodiscard]] bool at_definition() const;
  ast::Unit definition();
  void definition_head(ast::Unit& unit);
  void instance(ast::Unit& unit);
  ast::Name name();
  ast::Name symbol_name();
  std::vector<ast::Name> names();

  // proofs.cpp
  ast::Expr assertion();
  void hypothesis();
  void proof();
  void proof_step();
  void facts();

  // expressions.cpp
  ast::Expr operation(const Token* left);
  ast::Expr suffix(ast::Expr operand, const Span& first);
  ast::Expr operand(const Token* left);
  ast::Expr primary();
  ast::Expr junction_list();
  ast::Expr reference(bool before_action = false);
  ast::Expr reference_part(bool before_action);
  ast::Expr label(const Token* left);
  ast::Expr argument();
  ast::Expr field();
  ast::Expr key();
  std::vector<ast::Expr> expressions();
  [[nodiscard]] bool inside_item() const { return in_.peek().column > bullet_column_; }
  [[nodiscard]] ast::Expr start(ast::Kind kind) const;
  [[nodiscard]] ast::Expr finish(ast::Expr expr) const;

  // forms.cpp
  std::optional<ast::Expr> keyword_form();
  ast::Expr conditional();
  ast::Expr cases();
  ast::Expr let();
  ast::Expr quantifier(ast::Kind kind);
  ast::Expr fairness(ast::Kind kind);
  ast::Expr braces();
  ast::Expr angles();
  ast::Expr brackets();
  ast::Expr update();
  ast::Expr subscript(bool before_action);
  void binders(std::vector<ast::Binder>& list, bool need_sets);

  TokenCursor& in_;
  int depth_ = 0;
  /// The column of the innermost junction list's bullets. An item ends at any token not right of
  /// it.
  int bullet_column_ = 0;
};

}  // namespace assay::checker
