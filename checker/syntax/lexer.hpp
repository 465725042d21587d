#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "checker/syntax/operators.hpp"
#include "checker/syntax/source.hpp"

namespace assay::checker {

struct Token {
  /// A `Fixed` token is a keyword, an operator or punctuation. A `Step` names a step of a proof.
  enum class Kind : std::uint8_t { Identifier, Fixed, Number, Decimal, String, Step, End };

  Kind kind = Kind::End;
  /// From 1, in code points, with a tab stop every 8. Aligns the bullets of a junction list.
  int column = 0;
  /// As written, except that all synonyms of a `Fixed` token have one spelling.
  std::string_view text;
  Span span;
  const OperatorSymbol* symbol = nullptr;

  [[nodiscard]] bool is(std::string_view fixed) const {
    return kind == Kind::Fixed && text == fixed;
  }
  /// True for an identifier or a keyword.
  [[nodiscard]] bool word() const;
};

/// Where the first `---- MODULE` at or after `from` begins, or `npos`.
std::size_t find_module(std::string_view text, std::size_t from);

/// The tokens from `from` to the `====` that closes the module which begins there, or else to the
/// end of the text, and then an `End`. Throws `SourceError`.
std::vector<Token> tokenize(const Source& source, std::size_t from = 0);

/// The value of a `Number`, negated if `negative`. Throws `SourceError` past 64 bits.
std::int64_t number_value(const Token& token, bool negative = false);

/// The contents of a `String`, with escapes undone.
std::string string_value(const Token& token);

/// Reads through tokens that end with an `End`, which it never passes.
class TokenCursor {
 public:
  explicit TokenCursor(std::vector<Token> tokens) : tokens_(std::move(tokens)) {}

  [[nodiscard]] const std::vector<Token>& tokens() const { return tokens_; }
  [[nodiscard]] const Token& peek(std::size_t ahead = 0) const;
  const Token& take();
  /// Takes the next token if it is `fixed`.
  bool accept(std::string_view fixed);
  void expect(std::string_view fixed);
  /// Throws a `SourceError` that says what was `expected` and what comes next instead.
  [[noreturn]] void fail(std::string_view expected) const;
  /// From the start of `first` to the end of the last token taken.
  [[nodiscard]] Span since(const Span& first) const;
  /// How far ahead the token is that follows the bracketed group which opens `ahead`.
  [[nodiscard]] std::size_t past_group(std::size_t ahead) const;

 private:
  std::vector<Token> tokens_;
  std::size_t next_ = 0;
};

}  // namespace assay::checker
