#include "trace/probes/tokens.hpp"

#include <algorithm>
#include <cctype>

namespace assay::probes {
namespace {

bool is_digit(char character) { return character >= '0' && character <= '9'; }

bool is_word_character(char character) {
  const auto byte = static_cast<unsigned char>(character);
  return std::isalnum(byte) != 0 || byte == '_' || byte == '$' || byte >= 0x80;
}

std::size_t number_length(std::string_view text) {
  std::size_t length = word_length(text);
  while (length < text.size()) {
    const bool separator = text[length] == '\'' && word_length(text.substr(length + 1)) > 0;
    if (text[length] != '.' && !separator) break;
    length += 1 + word_length(text.substr(length + 1));
  }
  return length;
}

/// The length of the backslash and line break at the start of `text`, or 0.
std::size_t joint_length(std::string_view text) {
  if (text.starts_with("\\\r\n")) return 3;
  return text.starts_with("\\\n") ? 2 : 0;
}

Token plain_token(std::string_view rest, std::initializer_list<std::string_view> symbols) {
  Token token;
  if (is_digit(rest[0])) {
    token.kind = Token::Kind::Literal;
    token.text = rest.substr(0, number_length(rest));
  } else if (is_word_character(rest[0])) {
    token.kind = Token::Kind::Word;
    token.text = rest.substr(0, word_length(rest));
  } else {
    const auto* symbol = std::find_if(symbols.begin(), symbols.end(),
                                      [&](std::string_view one) { return rest.starts_with(one); });
    token.kind = Token::Kind::Symbol;
    token.text = rest.substr(0, symbol == symbols.end() ? 1 : symbol->size());
  }
  return token;
}

}  // namespace

bool Token::among(std::string_view choices) const {
  for (std::size_t from = 0; from < choices.size();) {
    const std::size_t to = std::min(choices.find(' ', from), choices.size());
    if (choices.substr(from, to - from) == text) return true;
    from = to + 1;
  }
  return false;
}

Tokens::Tokens(std::string_view text, std::vector<Token> tokens)
    : text_(text), tokens_(std::move(tokens)), partners_(size()), enclosing_(size()) {
  std::vector<std::size_t> open;
  for (std::size_t index = 0; index < size(); ++index) {
    if (!open.empty()) enclosing_[index] = open.back();
    if (tokens_[index].opens()) {
      open.push_back(index);
    } else if (tokens_[index].closes() && !open.empty()) {
      partners_[index] = open.back();
      partners_[open.back()] = index;
      open.pop_back();
    }
  }
}

const Token& Tokens::operator[](std::size_t index) const {
  return index < size() ? tokens_[index] : none_;
}

std::size_t Tokens::partner(std::size_t index) const {
  if (index >= size() || !partners_[index]) throw Refusal("its brackets do not pair up");
  return *partners_[index];
}

std::size_t Tokens::skip(std::size_t index) const {
  return ((*this)[index].opens() ? partner(index) : index) + 1;
}

std::optional<std::size_t> Tokens::enclosing(std::size_t index) const {
  return index < size() ? enclosing_[index] : std::nullopt;
}

bool Tokens::balanced(Span span) const {
  for (std::size_t index = span.first; index <= span.last; ++index) {
    if (!tokens_[index].opens() && !tokens_[index].closes()) continue;
    const auto other = partners_[index];
    if (!other || *other < span.first || *other > span.last) return false;
  }
  return true;
}

bool Tokens::contains(Span span, std::string_view choices) const {
  for (std::size_t index = span.first; index <= span.last; ++index) {
    if ((*this)[index].among(choices)) return true;
  }
  return false;
}

bool Tokens::spaced(std::size_t index) const {
  return (*this)[index - 1].end() != (*this)[index].offset;
}

std::string Tokens::one_line(Span span) const {
  std::string line;
  for (std::size_t index = span.first; index <= span.last; ++index) {
    if (index > span.first && spaced(index)) line += ' ';
    line += tokens_[index].text;
  }
  return line;
}

Tokens split_tokens(std::string_view text, Lexeme (*special)(std::string_view rest),
                    std::initializer_list<std::string_view> symbols) {
  std::vector<Token> tokens;
  std::vector<std::string_view> directives;
  int line = 1;
  bool starts_line = true;
  for (std::size_t offset = bom_length(text), length = 0; offset < text.size(); offset += length) {
    const std::string_view rest = text.substr(offset);
    const Lexeme lexeme = special(rest);
    length = std::max(lexeme.length, joint_length(rest));
    if (std::isspace(static_cast<unsigned char>(rest[0])) != 0) {
      starts_line = starts_line || rest[0] == '\n';
      length = 1;
    } else if (lexeme.kind == Lexeme::Kind::Directive) {
      directives.push_back(rest.substr(0, length));
    } else if (length == 0 || lexeme.kind == Lexeme::Kind::Literal) {
      const Token found = plain_token(rest, symbols);
      const auto kind = length == 0 ? found.kind : Token::Kind::Literal;
      if (length == 0) length = found.text.size();
      tokens.push_back({kind, rest.substr(0, length), offset, line, starts_line, directives});
      directives.clear();
      starts_line = false;
    }
    const std::string_view passed = rest.substr(0, length);
    line += static_cast<int>(std::count(passed.begin(), passed.end(), '\n'));
  }
  return {text, std::move(tokens)};
}

std::size_t word_length(std::string_view text) {
  return std::find_if_not(text.begin(), text.end(), is_word_character) - text.begin();
}

std::size_t quoted_end(std::string_view text, std::size_t from, std::string_view quote) {
  while (from < text.size()) {
    const std::string_view rest = text.substr(from);
    if (rest.starts_with(quote)) return from + quote.size();
    if (rest[0] == '\n' && quote.size() == 1) return from;
    from += rest[0] == '\\' ? std::max<std::size_t>(2, joint_length(rest)) : 1;
  }
  return text.size();
}

std::size_t bom_length(std::string_view text) { return text.starts_with("\xEF\xBB\xBF") ? 3 : 0; }

std::string string_literal(std::string_view text) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string literal = "\"";
  for (const char character : text) {
    const auto byte = static_cast<unsigned char>(character);
    if (byte < ' ') {
      literal += {'\\', 'u', '0', '0', digits[byte / 16], digits[byte % 16]};
      continue;
    }
    if (character == '"' || character == '\\') literal += '\\';
    literal += character;
  }
  return literal + '"';
}

}  // namespace assay::probes
