#pragma once

#include <compare>
#include <cstddef>
#include <initializer_list>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace assay::probes {

/// Why some code cannot be probed, and what to try. Whoever catches it adds the place.
struct Refusal : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A view of part of a source text. Comments and preprocessor lines are not tokens.
struct Token {
  enum class Kind { Word, Literal, Symbol, None };

  Kind kind = Kind::None;
  std::string_view text;
  std::size_t offset = 0;
  int line = 0;
  /// The first of its line, where lines that a backslash joins count as one.
  bool starts_line = false;
  /// The preprocessor lines between the previous token and this one.
  std::vector<std::string_view> directives;

  [[nodiscard]] std::size_t end() const { return offset + text.size(); }
  [[nodiscard]] bool is(std::string_view other) const { return text == other; }
  /// True if the text is one of `choices`, which spaces separate.
  [[nodiscard]] bool among(std::string_view choices) const;
  [[nodiscard]] bool opens() const { return among("( [ {"); }
  [[nodiscard]] bool closes() const { return among(") ] }"); }
};

/// The tokens from `first` to `last`, both included.
struct Span {
  std::size_t first = 0, last = 0;
  friend auto operator<=>(const Span&, const Span&) = default;  // NOLINT(*-use-nullptr)
};

/// The tokens of a text, which must outlive them.
class Tokens {
 public:
  Tokens(std::string_view text, std::vector<Token> tokens);

  /// An index before the first token or after the last gives an empty token of kind `None`.
  const Token& operator[](std::size_t index) const;
  [[nodiscard]] std::size_t size() const { return tokens_.size(); }
  [[nodiscard]] std::string_view text() const { return text_; }

  /// The bracket that pairs with the one at `index`. Throws `Refusal` if there is none.
  [[nodiscard]] std::size_t partner(std::size_t index) const;
  /// The index after the token, or after its partner if it opens a bracket.
  [[nodiscard]] std::size_t skip(std::size_t index) const;
  /// The innermost bracket that is open at `index`.
  [[nodiscard]] std::optional<std::size_t> enclosing(std::size_t index) const;
  /// True if every bracket in `span` has its partner there.
  [[nodiscard]] bool balanced(Span span) const;
  [[nodiscard]] bool contains(Span span, std::string_view choices) const;
  /// True if space or a comment comes before the token.
  [[nodiscard]] bool spaced(std::size_t index) const;
  /// The code of `span` on one line, without comments.
  [[nodiscard]] std::string one_line(Span span) const;

 private:
  std::string_view text_;
  std::vector<Token> tokens_;
  std::vector<std::optional<std::size_t>> partners_, enclosing_;
  Token none_;
};

/// What a language finds at some point of a text.
struct Lexeme {
  enum class Kind { Other, Comment, Directive, Literal };
  Kind kind = Kind::Other;
  std::size_t length = 0;
};

/// Splits `text` into words, numbers, `symbols` (longest first) and single characters, apart from
/// what `special` finds at the start of the rest of the text. Any text can be split.
Tokens split_tokens(std::string_view text, Lexeme (*special)(std::string_view rest),
                    std::initializer_list<std::string_view> symbols);

/// The length of the word at the start of `text`.
std::size_t word_length(std::string_view text);

/// The offset after the first unescaped `quote` from `from` on. A quote of one character that is
/// not closed ends with its line.
std::size_t quoted_end(std::string_view text, std::size_t from, std::string_view quote);

/// The length of the byte order mark at the start of `text`, or 0.
std::size_t bom_length(std::string_view text);

/// `text` as a string literal of JSON, which Python and C read too unless it has a control
/// character.
std::string string_literal(std::string_view text);

}  // namespace assay::probes
