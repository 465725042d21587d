#include <algorithm>

#include "trace/probes/language.hpp"

namespace assay::probes {
namespace {

/// Probes fetch the runtime themselves, so that the file needs no import line.
constexpr std::string_view runtime = "__import__(\"assay_probe\").";
constexpr std::string_view clauses = "elif else except finally";
constexpr std::string_view assignments = "= += -= *= /= //= %= @= &= |= ^= <<= >>= **= :=";

Lexeme special(std::string_view rest) {
  if (rest[0] == '#') return {Lexeme::Kind::Comment, std::min(rest.find('\n'), rest.size())};
  const std::size_t prefix = word_length(rest);
  if (prefix > 2 || rest.find_first_not_of("rRbBuUfF") != prefix) return {};
  for (const std::string_view quote : {R"(""")", "'''", "\"", "'"}) {
    if (rest.substr(prefix).starts_with(quote)) {
      return {Lexeme::Kind::Literal, quoted_end(rest, prefix + quote.size(), quote)};
    }
  }
  return {};
}

/// The logical lines and blocks of a file.
class Layout {
 public:
  explicit Layout(const Tokens& tokens) : tokens_(tokens) {}

  [[nodiscard]] bool starts_line(std::size_t index) const {
    return index >= tokens_.size() || (tokens_[index].starts_line && !tokens_.enclosing(index));
  }

  [[nodiscard]] std::size_t line_start(std::size_t index) const {
    while (!starts_line(index)) --index;
    return index;
  }

  [[nodiscard]] std::size_t next_line(std::size_t index) const {
    ++index;
    while (!starts_line(index)) ++index;
    return index;
  }

  [[nodiscard]] std::string_view indent(std::size_t first) const {
    const std::string_view before = tokens_.text().substr(0, tokens_[first].offset);
    return before.substr(before.find_last_not_of(" \t") + 1);
  }

  /// The colon that ends the head of the compound statement or clause at `first`, if it is one.
  [[nodiscard]] std::optional<std::size_t> head_colon(std::size_t first) const {
    const std::size_t end = next_line(first);
    const bool soft = tokens_[first].among("match case") && !tokens_[first + 1].among(": . =");
    const bool keyword = tokens_[first].among("if while for try with async def class") ||
                         tokens_[first].among(clauses);
    if (!starts_line(first) || !(soft || keyword)) return std::nullopt;
    int lambdas = 0;
    for (std::size_t index = first; index < end; index = tokens_.skip(index)) {
      if (tokens_[index].is("lambda")) ++lambdas;
      if (tokens_[index].is(":") && lambdas-- == 0) return index;
    }
    return std::nullopt;
  }

  [[nodiscard]] bool starts_statement(std::size_t index) const {
    return starts_line(index) || tokens_[index - 1].is(";") ||
           head_colon(line_start(index)) == index - 1;
  }

  [[nodiscard]] Span statement(std::size_t first) const {
    std::size_t end = next_line(first);
    if (head_colon(first)) {
      const std::size_t depth = indent(first).size();
      while (end < tokens_.size() &&
             (indent(end).size() > depth ||
              (indent(end).size() == depth && tokens_[end].among(clauses)))) {
        end = next_line(end);
      }
      return {first, end - 1};
    }
    std::size_t last = first;
    while (last + 1 < end && !tokens_[last + 1].is(";")) ++last;
    return {first, last};
  }

  /// A line break, as the file writes them, and the indentation of the line at `first`.
  [[nodiscard]] std::string new_line(std::size_t first) const {
    const bool crlf = tokens_.text().find("\r\n") != std::string_view::npos;
    return (crlf ? "\r\n" : "\n") + std::string(indent(first));
  }

 private:
  const Tokens& tokens_;
};

std::string observation(const std::string& code) {
  return code.empty() ? "None" : "lambda assay_probe, assay_value: (" + code + ")";
}

std::string write_fields(const std::vector<Field>& fields) {
  std::string entries;
  for (const Field& field : fields) {
    entries += "assay_probe.path(";
    for (std::size_t index = 0; index < field.path.size(); ++index) {
      const std::string& piece = field.path[index];
      entries += (index % 2 == 0 ? string_literal(piece) : "(" + piece + ")") + ", ";
    }
    entries += "): (" + field.value + "), ";
  }
  return observation(fields.empty() ? "" : "{" + entries + "}");
}

/// The expression that starts a probe. Its method `end` logs the events.
std::string write_start(const Probe& probe, bool suspends) {
  std::string code = std::string(runtime) + "Probe(";
  for (const Event& event : probe.events) {
    if (suspends && !event.pre.empty()) {
      throw Refusal(
          "its event is logged when it resumes, after other code has run, so `pre` "
          "would be stale; use `post`, or the moment \"before\"");
    }
    code += "(" + string_literal(event.action) + ", " + string_literal(event.label) + ", " +
            observation(event.when) + ", " + write_fields(event.args) + ", " +
            write_fields(event.pre) + ", " + write_fields(event.post) + "), ";
  }
  return code + (suspends ? "suspends=True)" : ")");
}

/// What parts a statement from one added beside it. Only a compound one needs another line.
std::string separator(const Tokens& tokens, Span span) {
  const Layout layout(tokens);
  return layout.head_colon(span.first) ? layout.new_line(span.first) : "; ";
}

/// `call` must give None.
Wrap run_first(const Tokens& tokens, Place place, const std::string& call) {
  if (place.kind == Site::Kind::Expression) return {place.span, "(" + call + " or (", "))"};
  return {place.span, call + separator(tokens, place.span), ""};
}

class Python final : public Language {
 public:
  [[nodiscard]] Tokens split(std::string_view text) const override {
    return split_tokens(text, special, {"**=", "//=", "<<=", ">>=", "...", "**", "//", "<<",
                                        ">>",  "<=",  ">=",  "==",  "!=",  "->", ":=", "+=",
                                        "-=",  "*=",  "/=",  "%=",  "@=",  "&=", "|=", "^="});
  }

  [[nodiscard]] Span statement_at(const Tokens& tokens, std::size_t first) const override {
    const Layout layout(tokens);
    const Token& token = tokens[first];
    if (!layout.starts_statement(first)) {
      throw Refusal(
          "no statement starts there; give the statement from its first token, or name "
          "this code as an expression");
    }
    if (token.among(clauses) || (token.is("case") && layout.head_colon(first))) {
      throw Refusal(
          "it continues an earlier statement; name a statement inside it, or its "
          "condition as an expression");
    }
    if (token.among("def class @") || (token.is("async") && tokens[first + 1].is("def"))) {
      throw Refusal("it is a definition; name a statement of its body");
    }
    const Span span = layout.statement(first);
    const bool docstring = span.first == span.last && token.kind == Token::Kind::Literal;
    if (docstring || (token.is("from") && tokens[first + 1].is("__future__"))) {
      throw Refusal("nothing may come before it, and it takes no step; name a later statement");
    }
    return span;
  }

  void check_expression(const Tokens& tokens, Span span) const override {
    static const Operators operators{
        {":= lambda yield", "if else", "or", "and", "not", "in is < > <= >= == !=", "|", "^", "&",
         "<< >>", "+ -", "* / // % @", "**"},
        "- + ~ await",
        ".",
        assignments,
        "or and not if else := lambda yield",
        "; , = += -= *= /= //= %= @= &= |= ^= <<= >>= **= return raise while for with try del "
        "assert pass break continue elif except finally as import def class global nonlocal",
        false};
    check_operand(tokens, span, operators);
    const Layout layout(tokens);
    const std::size_t line = layout.line_start(span.first);
    if (layout.next_line(span.first) <= span.last) throw Refusal("it covers several statements");
    const auto colon = layout.head_colon(line);
    const bool in_head = colon && span.first < *colon;
    const bool declared =
        (in_head && tokens.contains({line, span.first}, "def class")) ||
        (in_head && tokens[line].is("case") && !tokens.contains({line, span.first}, "if")) ||
        tokens[line].among("import from global nonlocal");
    if (declared || is_target(tokens, span)) {
      throw Refusal("it is not evaluated there; name the whole statement");
    }
  }

  [[nodiscard]] Wrap write_pause(const Tokens& tokens, Place place,
                                 const PausePoint& point) const override {
    std::string call = point.jitter ? std::string(runtime) + "jitter()" : "";
    if (!point.actions.empty()) {
      call += (call.empty() ? "" : " or ") + std::string(runtime) + "pause(";
      for (const std::string& action : point.actions) call += string_literal(action) + ", ";
      call += ")";
    }
    return run_first(tokens, place, call);
  }

  [[nodiscard]] Wrap write_probe(const Tokens& tokens, Place place,
                                 const Probe& probe) const override {
    const Span span = place.span;
    const bool is_statement = place.kind == Site::Kind::Statement;
    const bool returns = is_statement && tokens[span.first].is("return");
    if (probe.reads_value && is_statement && !returns) {
      throw Refusal("it has no $value; only an expression or a `return` has one");
    }
    const bool leaves =
        (returns && span.first == span.last) || tokens[span.first].among("break continue raise");
    if (probe.moment == Site::Moment::Before || leaves) {
      return run_first(tokens, place, write_start(probe, false) + ".end()");
    }
    const std::string start = write_start(probe, tokens.contains(span, "await yield async"));
    if (returns || !is_statement) {
      return {{span.first + (returns ? 1 : 0), span.last}, "(" + start + ".end((", ")))"};
    }
    const std::string name = "_assay_" + std::to_string(span.first);
    const std::string gap = separator(tokens, span);
    return {span, name + " = " + start + gap, gap + name + ".end()"};
  }

  [[nodiscard]] std::string preamble() const override { return ""; }
  [[nodiscard]] std::string thread_name() const override { return "assay_probe.thread()"; }
  [[nodiscard]] std::string comment(std::string_view line) const override {
    return "# " + std::string(line);
  }

 private:
  /// True for an item of the list that `=`, `for`, `as` or `del` binds or unbinds.
  static bool is_target(const Tokens& tokens, Span span) {
    const Layout layout(tokens);
    if (tokens[span.last + 1].among(". [") && !layout.starts_line(span.last + 1)) return false;
    std::size_t start = span.first;
    while (!layout.starts_statement(start) && !tokens[start - 1].opens() &&
           !tokens[start - 1].among("for as del in =")) {
      start = tokens[start - 1].closes() ? tokens.partner(start - 1) : start - 1;
    }
    if (!layout.starts_line(start) && tokens[start - 1].among("for del")) return true;
    if (tokens[span.first - 1].is("as")) return true;
    if (tokens.enclosing(span.first) || !layout.starts_statement(start)) return false;
    const Span rest{span.last, layout.statement(start).last};
    for (std::size_t index = rest.first + 1; index <= rest.last; index = tokens.skip(index)) {
      if (tokens[index].is("=")) return !layout.head_colon(start);
    }
    return false;
  }
};

}  // namespace

const Language& python_language() {
  static const Python language;
  return language;
}

}  // namespace assay::probes
