#include "checker/syntax/lexer.hpp"

#include <algorithm>
#include <charconv>
#include <unordered_map>

namespace assay::checker {
namespace {

constexpr std::string_view kDigits = "0123456789";
constexpr std::string_view kWordBytes =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
constexpr std::string_view kEscapes = "\"\\tnfr";
constexpr std::string_view kEscaped = "\"\\\t\n\f\r";
constexpr std::size_t kLongestSymbol = 11;
constexpr int kTabStop = 8;

/// Keywords and punctuation. In a group joined by `=`, later ones are synonyms of the first.
constexpr std::string_view kFixed =
    "ACTION=ACTIONS ASSUME=ASSUMPTION AXIOM BY CASE CHOOSE CONSTANT=CONSTANTS DEF=DEFS DEFINE ELSE "
    "EXCEPT EXTENDS HAVE HIDE IF IN INSTANCE LAMBDA LET LOCAL MODULE NEW OBVIOUS OMITTED ONLY "
    "OTHER PICK PROOF PROVE QED RECURSIVE STATE SUFFICES TAKE TEMPORAL=TEMPORALS THEN USE "
    "THEOREM=PROPOSITION=LEMMA=COROLLARY VARIABLE=VARIABLES WITH WITNESS WF_ SF_ "
    "\\E=\\exists=∃ \\A=\\forall=∀ \\EE \\AA , : ::=∷ . _ ( ) [ ] ]_ { } <<=⟨=〈 >>=⟩=〉 "
    ">>_=⟩_=〉_ "
    "! @ ->=→=⟶ <-=←=⟵ |->=↦=⟼";

struct Spelling {
  std::string_view text;
  const OperatorSymbol* symbol = nullptr;
  Token::Kind kind = Token::Kind::Fixed;
};

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  while (!text.empty()) {
    parts.push_back(text.substr(0, text.find(separator)));
    text.remove_prefix(std::min(text.size(), parts.back().size() + 1));
  }
  return parts;
}

const std::unordered_map<std::string_view, Spelling>& spellings() {
  static const auto table = [] {
    std::unordered_map<std::string_view, Spelling> all{
        {"==", {"=="}},
        {"≜", {"=="}},
        {"ℕ", {"Nat", nullptr, Token::Kind::Identifier}},
        {"ℤ", {"Int", nullptr, Token::Kind::Identifier}},
        {"ℝ", {"Real", nullptr, Token::Kind::Identifier}}};
    for (const auto group : split(kFixed, ' ')) {
      const auto synonyms = split(group, '=');
      for (const auto synonym : synonyms) all[synonym] = {synonyms.front()};
    }
    for (const auto& symbol : operator_symbols()) {
      all[symbol.name] = {symbol.name, &symbol};
      for (const auto synonym : split(symbol.synonyms, ' ')) all[synonym] = {symbol.name, &symbol};
    }
    return all;
  }();
  return table;
}

bool is_letter(char byte) { return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z'); }

/// Where the run of `bytes` that starts at `from` ends.
std::size_t past(std::string_view text, std::size_t from, std::string_view bytes) {
  return std::min(text.find_first_not_of(bytes, from), text.size());
}

/// The base that `\b`, `\o` or `\h` at the start of `text` stands for, or 10.
int base_of(std::string_view text) {
  if (text.size() < 3 || text[0] != '\\') return 10;
  if (text[1] == 'b' || text[1] == 'B') return 2;
  if (text[1] == 'o' || text[1] == 'O') return 8;
  return text[1] == 'h' || text[1] == 'H' ? 16 : 10;
}

/// The length of the numeral in another base at the start of `text`, or 0.
std::size_t based_number_length(std::string_view text) {
  const int base = base_of(text);
  if (base == 10) return 0;
  const std::size_t end =
      past(text, 2, base == 16 ? "0123456789abcdefABCDEF" : kDigits.substr(0, base));
  return end > 2 ? end : 0;
}

/// The length of the step name, such as `<2>a.`, at the start of `text`, or 0.
std::size_t step_length(std::string_view text) {
  if (text.size() < 3 || text[0] != '<') return 0;
  const std::size_t close = text[1] == '+' || text[1] == '*' ? 2 : past(text, 1, kDigits);
  if (close == 1 || !text.substr(close).starts_with('>') || text.substr(close).starts_with(">>")) {
    return 0;
  }
  const std::size_t named = past(text, close + 1, kWordBytes);
  return past(text, named == close + 1 ? past(text, named, "*-") : named, ".");
}

class Lexer {
 public:
  Lexer(const Source& source, std::size_t from)
      : source_(source), at_(std::string_view(source.text).substr(0, from).rfind('\n') + 1) {
    advance(from - at_);
  }

  std::vector<Token> run() {
    int open_modules = 0;
    for (skip_blanks(); !rest().empty(); skip_blanks()) {
      scan();
      const std::size_t count = tokens_.size();
      if (count > 1 && tokens_.back().is("MODULE") && tokens_[count - 2].is("----")) ++open_modules;
      if (tokens_.back().is("====") && --open_modules <= 0) break;
    }
    const Span last = tokens_.empty() ? ahead(0) : tokens_.back().span;
    tokens_.push_back({Token::Kind::End, 0, {}, {&source_, last.end, last.end}});
    return std::move(tokens_);
  }

 private:
  [[nodiscard]] std::string_view rest() const { return std::string_view(source_.text).substr(at_); }

  [[nodiscard]] Span ahead(std::size_t length, std::size_t offset = 0) const {
    const auto begin = static_cast<std::uint32_t>(at_ + offset);
    return {&source_, begin, begin + static_cast<std::uint32_t>(length)};
  }

  void advance(std::size_t length) {
    for (const char byte : rest().substr(0, length)) {
      if (byte == '\n') {
        column_ = 0;
      } else if (byte == '\t') {
        column_ += kTabStop - column_ % kTabStop;
      } else if ((static_cast<unsigned char>(byte) & 0xC0U) != 0x80U) {
        ++column_;
      }
      ++at_;
    }
  }

  void skip_blanks() {
    while (true) {
      advance(past(rest(), 0, " \t\n\f"));
      if (rest().starts_with("\\*")) {
        advance(rest().find('\n'));
      } else if (rest().starts_with("(*")) {
        advance(comment_length());
      } else {
        return;
      }
    }
  }

  [[nodiscard]] std::size_t comment_length() const {
    const std::string_view text = rest();
    int depth = 0;
    for (std::size_t at = 0; at + 1 < text.size(); ++at) {
      const auto pair = text.substr(at, 2);
      if (pair != "(*" && pair != "*)") continue;
      depth += pair == "(*" ? 1 : -1;
      ++at;
      if (depth == 0) return at + 1;
    }
    throw SourceError(ahead(2), "this comment is never closed by `*)`");
  }

  [[nodiscard]] std::size_t string_length() const {
    const std::string_view text = rest();
    for (std::size_t at = 1; at < text.size() && text[at] != '\n'; ++at) {
      if (text[at] == '"') return at + 1;
      if (text[at] == '\\' && ++at < text.size() && kEscapes.find(text[at]) == std::string::npos) {
        throw SourceError(ahead(2, at - 1),
                          R"(unknown escape; a string may hold \" \\ \t \n \f \r)");
      }
    }
    throw SourceError(ahead(1), "this string is not closed on its line");
  }

  void emit(std::size_t length, const Spelling& spelling) {
    tokens_.push_back({spelling.kind, column_ + 1, spelling.text, ahead(length), spelling.symbol});
    advance(length);
  }

  void emit(std::size_t length, Token::Kind kind) {
    emit(length, {rest().substr(0, length), nullptr, kind});
  }

  void scan() {
    const std::string_view text = rest();
    if (text[0] == '"') return emit(string_length(), Token::Kind::String);
    if (text.starts_with("----")) return emit(past(text, 0, "-"), Spelling{"----"});
    if (text.starts_with("====")) return emit(past(text, 0, "="), Spelling{"===="});
    if (const auto length = based_number_length(text)) return emit(length, Token::Kind::Number);
    if (const auto length = step_length(text)) return emit(length, Token::Kind::Step);
    if (text.starts_with("WF_") || text.starts_with("SF_")) return emit(3, Token::Kind::Fixed);
    if (const auto length = past(text, 0, kWordBytes)) return scan_word(text.substr(0, length));
    scan_symbol();
  }

  void scan_word(std::string_view word) {
    if (const auto found = spellings().find(word); found != spellings().end()) {
      return emit(word.size(), found->second);
    }
    if (std::any_of(word.begin(), word.end(), is_letter)) {
      return emit(word.size(), Token::Kind::Identifier);
    }
    if (word.find('_') != std::string_view::npos) {
      throw SourceError(ahead(word.size()), "a name needs a letter, and a number has only digits");
    }
    const std::size_t fraction =
        rest().substr(word.size()).starts_with('.') ? past(rest(), word.size() + 1, kDigits) : 0;
    if (fraction > word.size() + 1) return emit(fraction, Token::Kind::Decimal);
    emit(word.size(), Token::Kind::Number);
  }

  void scan_symbol() {
    for (std::size_t length = std::min(kLongestSymbol, rest().size()); length > 0; --length) {
      const auto found = spellings().find(rest().substr(0, length));
      if (found != spellings().end()) return emit(length, found->second);
    }
    throw SourceError(ahead(1), "this character is not part of TLA+");
  }

  const Source& source_;
  std::size_t at_;
  int column_ = 0;
  std::vector<Token> tokens_;
};

}  // namespace

bool Token::word() const {
  return kind == Kind::Identifier || (kind == Kind::Fixed && is_letter(text.front()));
}

std::size_t find_module(std::string_view text, std::size_t from) {
  for (auto at = text.find("----", from); at != std::string_view::npos;) {
    const std::size_t after = past(text, past(text, at, "-"), " \t");
    if (text.substr(after).starts_with("MODULE") && past(text, after, kWordBytes) == after + 6) {
      return at;
    }
    at = text.find("----", after);
  }
  return std::string_view::npos;
}

std::vector<Token> tokenize(const Source& source, std::size_t from) {
  return Lexer(source, from).run();
}

std::int64_t number_value(const Token& token, bool negative) {
  const int base = base_of(token.text);
  const std::string digits =
      (negative ? "-" : "") + std::string(token.text.substr(base == 10 ? 0 : 2));
  std::int64_t value = 0;
  if (std::from_chars(digits.data(), digits.data() + digits.size(), value, base).ec !=
      std::errc()) {
    throw SourceError(token.span, "this number does not fit in 64 bits");
  }
  return value;
}

std::string string_value(const Token& token) {
  std::string value;
  for (std::size_t at = 1; at + 1 < token.text.size(); ++at) {
    value += token.text[at] == '\\' ? kEscaped[kEscapes.find(token.text[++at])] : token.text[at];
  }
  return value;
}

const Token& TokenCursor::peek(std::size_t ahead) const {
  return tokens_[std::min(next_ + ahead, tokens_.size() - 1)];
}

const Token& TokenCursor::take() {
  const Token& token = peek();
  if (token.kind != Token::Kind::End) ++next_;
  return token;
}

bool TokenCursor::accept(std::string_view fixed) {
  if (!peek().is(fixed)) return false;
  take();
  return true;
}

void TokenCursor::expect(std::string_view fixed) {
  if (!accept(fixed)) fail("`" + std::string(fixed) + "`");
}

void TokenCursor::fail(std::string_view expected) const {
  const Token& token = peek();
  const std::string written = "`" + std::string(token.span.text().substr(0, 40)) + "`";
  const bool keyword = token.kind == Token::Kind::Fixed && token.word();
  throw SourceError(token.span, "expected " + std::string(expected) + ", found " +
                                    (token.kind == Token::Kind::End ? "the end of the text"
                                     : keyword                      ? "the keyword " + written
                                                                    : written));
}

Span TokenCursor::since(const Span& first) const {
  return {first.source, first.begin,
          next_ == 0 ? first.end : std::max(first.begin, tokens_[next_ - 1].span.end)};
}

std::size_t TokenCursor::past_group(std::size_t ahead) const {
  int depth = 0;
  do {
    const Token& token = peek(ahead++);
    if (token.kind == Token::Kind::End) break;
    if (token.is("(") || token.is("[")) ++depth;
    if (token.is(")") || token.is("]") || token.is("]_")) --depth;
  } while (depth > 0);
  return ahead;
}

}  // namespace assay::checker
