#include <algorithm>

#include "trace/probes/language.hpp"

namespace assay::probes {
namespace {

/// How tightly operators bind, from 0 for the loosest.
class Binding {
 public:
  Binding(const Tokens& tokens, const Operators& operators)
      : tokens_(tokens), operators_(operators) {}

  [[nodiscard]] int prefix() const { return static_cast<int>(operators_.levels.size()); }
  [[nodiscard]] int postfix() const { return prefix() + 1; }

  /// The level of the token at `index`, or -1 if it is no operator.
  [[nodiscard]] int at(std::size_t index) const {
    const Token& token = tokens_[index];
    if (token.among(operators_.prefixes) && !ends_operand(index - 1)) return prefix();
    if (token.is("not") && (tokens_[index - 1].is("is") || tokens_[index + 1].is("in"))) {
      return level(tokens_[tokens_[index - 1].is("is") ? index - 1 : index + 1]);
    }
    return level(token);
  }

  [[nodiscard]] bool ends_operand(std::size_t index) const {
    const Token& token = tokens_[index];
    if (token.kind == Token::Kind::Word) {
      return level(token) < 0 && !token.among(operators_.prefixes) &&
             !token.among(operators_.statement_words);
    }
    return token.kind == Token::Kind::Literal || token.closes();
  }

  /// The level of the loosest operator of `span` that is outside brackets.
  [[nodiscard]] int loosest(Span span) const {
    int loosest = postfix();
    for (std::size_t index = span.first; index <= span.last; index = skip(index, span)) {
      if (tokens_[index].among(operators_.statement_words)) {
        throw Refusal("`" + std::string(tokens_[index].text) +
                      "` is not part of one expression; name less code, or name a statement");
      }
      const bool is_operator = skip(index, span) == index + 1 && at(index) >= 0;
      if (is_operator) loosest = std::min(loosest, at(index));
    }
    return loosest;
  }

 private:
  [[nodiscard]] int level(const Token& token) const {
    for (int level = 0; level < prefix(); ++level) {
      if (token.among(operators_.levels[level])) return level;
    }
    return -1;
  }

  /// Also skips what looks like the arguments of a template.
  [[nodiscard]] std::size_t skip(std::size_t index, Span span) const {
    if (operators_.templates && tokens_[index].is("<") && !tokens_.spaced(index)) {
      int depth = 0;
      for (std::size_t at = index; at <= span.last && !tokens_[at].among("&& || ?");
           at = tokens_.skip(at)) {
        if (tokens_[at].is("<")) ++depth;
        if (tokens_[at].among("> >>")) depth -= static_cast<int>(tokens_[at].text.size());
        if (depth <= 0) return at + 1;
      }
    }
    return tokens_.skip(index);
  }

  const Tokens& tokens_;
  const Operators& operators_;
};

}  // namespace

void check_operand(const Tokens& tokens, Span span, const Operators& operators) {
  if (!tokens.balanced(span)) throw Refusal("its brackets do not pair up; name a whole expression");
  const Binding binding(tokens, operators);
  const int loosest = binding.loosest(span);
  const Token& left = tokens[span.first - 1];
  const Token& right = tokens[span.last + 1];
  // Where line breaks end statements, the tokens across one are no neighbours.
  const bool lines_part = !operators.templates && !tokens.enclosing(span.first);
  const bool has_left = !(lines_part && tokens[span.first].starts_line);
  const bool has_right = !(lines_part && right.starts_line);

  if (has_right && right.among(operators.assignments)) {
    throw Refusal("it is assigned to; name the whole statement");
  }
  const auto takes_part = [&](std::size_t index) {
    const int level = binding.at(index);
    const bool regroups = level == loosest && level != binding.prefix() &&
                          !tokens[index].among(operators.associative);
    return level > loosest || regroups;
  };
  const bool starts = binding.at(span.first) < 0 || binding.at(span.first) == binding.prefix() ||
                      tokens[span.first].among(operators.prefixes) ||
                      tokens[span.first].among("not lambda yield");
  const bool ends = binding.ends_operand(span.last) || tokens[span.last].among("++ -- yield");
  const bool cut_left = has_left && (left.among(operators.members) || takes_part(span.first - 1));
  const bool postfix = right.opens() || right.among(operators.members);
  const bool cut_right = has_right && (right.among("( ::") || takes_part(span.last + 1) ||
                                       (postfix && loosest < binding.postfix()));
  if (!starts || !ends || cut_left || cut_right) {
    throw Refusal("it is only part of an operand there; name the whole call or condition");
  }
}

}  // namespace assay::probes
