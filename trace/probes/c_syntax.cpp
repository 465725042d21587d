#include "trace/probes/c_syntax.hpp"

#include <algorithm>

#include "trace/probes/language.hpp"

namespace assay::probes::c {
namespace {

constexpr int max_nesting = 200;
constexpr std::string_view assignments = "= += -= *= /= %= &= |= ^= <<= >>=";

std::size_t after(std::string_view text, std::string_view end, std::size_t from) {
  const std::size_t found = text.find(end, from);
  return found == std::string_view::npos ? text.size() : found + end.size();
}

/// The length up to the first line break that no backslash joins.
std::size_t line_length(std::string_view text) {
  std::size_t end = text.find('\n');
  while (end != std::string_view::npos &&
         (text.substr(0, end).ends_with('\\') || text.substr(0, end).ends_with("\\\r"))) {
    end = text.find('\n', end + 1);
  }
  return std::min(end, text.size());
}

Lexeme comment_or_literal(std::string_view rest) {
  if (rest.starts_with("//")) return {Lexeme::Kind::Comment, line_length(rest)};
  if (rest.starts_with("/*")) return {Lexeme::Kind::Comment, after(rest, "*/", 2)};
  Token prefix;
  prefix.text = rest.substr(0, word_length(rest));
  const std::size_t body = prefix.text.size() + 1;
  const std::string_view quote = rest.substr(prefix.text.size(), 1);
  if (quote == "\"" && prefix.among("R LR uR UR u8R")) {
    const std::string delimiter(rest.substr(body, rest.find('(') - body));
    return {Lexeme::Kind::Literal, after(rest, ")" + delimiter + "\"", body)};
  }
  if ((quote == "\"" || quote == "'") && (prefix.text.empty() || prefix.among("L u U u8"))) {
    return {Lexeme::Kind::Literal, quoted_end(rest, body, quote)};
  }
  return {};
}

Lexeme special(std::string_view rest) {
  if (rest[0] != '#') return comment_or_literal(rest);
  std::size_t length = 1;
  while (length < rest.size() && rest[length] != '\n') {
    const std::string_view here = rest.substr(length);
    length += std::max({comment_or_literal(here).length, word_length(here), std::size_t{1}});
    if (here.starts_with("\\\n")) length += 1;
    if (here.starts_with("\\\r\n")) length += 2;
  }
  return {Lexeme::Kind::Directive, length};
}

/// A directive without its `#` and the space after that.
std::string_view directive_text(std::string_view directive) {
  return directive.substr(std::min(directive.find_first_not_of("# \t"), directive.size()));
}

bool is_macro_name(const Token& token) {
  return token.kind == Token::Kind::Word &&
         (token.text.starts_with("__") || token.text.starts_with("Py_") ||
          std::none_of(token.text.begin(), token.text.end(),
                       [](char letter) { return letter >= 'a' && letter <= 'z'; }));
}

/// The first token of the declaration or statement that has the token at `index` at its top level.
std::size_t head_start(const Tokens& tokens, std::size_t index) {
  while (index > 0 && !tokens[index - 1].among("; { } ( [")) {
    index = tokens[index - 1].closes() ? tokens.partner(index - 1) : index - 1;
  }
  return index;
}

/// True if the bracket at `open` starts a block of statements, not a class or a list of values.
bool opens_block(const Tokens& tokens, std::size_t open) {
  if (!tokens[open].is("{") || tokens[open - 1].among("= , return")) return false;
  if (tokens[open - 1].is("(")) return tokens[tokens.partner(open) - 1].is(";");
  const Span inside{open + 1, tokens.partner(open) - 1};
  const bool after_name = tokens[open - 1].kind == Token::Kind::Word || tokens[open - 1].is(">");
  if (after_name && inside.first <= inside.last && !tokens.contains(inside, ";")) return false;
  bool declares_scope = false;
  for (std::size_t index = head_start(tokens, open); index < open; index = tokens.skip(index)) {
    const Token& token = tokens[index];
    if (token.among("class struct union enum namespace extern")) declares_scope = true;
    const bool attribute = is_macro_name(tokens[index - 1]) || tokens[index - 1].is("alignas");
    const bool parameters = token.is("(") && (!attribute || tokens.skip(index) == open) &&
                            !tokens[tokens.skip(index)].among("> >> , ::");
    if (token.is("namespace")) return false;
    if (parameters) declares_scope = false;
  }
  return !declares_scope;
}

bool in_block(const Tokens& tokens, std::size_t index) {
  const auto open = tokens.enclosing(index);
  return open && opens_block(tokens, *open);
}

/// The index after the label at `index`, or `index` if there is none.
std::size_t skip_label(const Tokens& tokens, std::size_t index) {
  if (tokens[index].kind == Token::Kind::Word && tokens[index + 1].is(":")) return index + 2;
  if (!tokens[index].is("case")) return index;
  while (index < tokens.size() && !tokens[index].is(":")) index = tokens.skip(index);
  return index + 1;
}

/// The first token of the label whose colon is at `colon`.
std::optional<std::size_t> label_start(const Tokens& tokens, std::size_t colon) {
  for (std::size_t index = colon; index-- > 0 && !tokens[index].among("; { } : ?");) {
    if (tokens[index].is("case")) return index;
  }
  return tokens[colon - 1].kind == Token::Kind::Word ? std::optional(colon - 1) : std::nullopt;
}

/// The first of the labels and attributes before the statement at `first`, or `first`.
std::size_t labels_start(const Tokens& tokens, std::size_t first) {
  while (true) {
    if (tokens[first - 1].is("]") && tokens[first - 2].is("]") &&
        tokens[tokens.partner(first - 1) + 1].is("[")) {
      first = tokens.partner(first - 1);
    } else if (tokens[first - 1].is(":") && label_start(tokens, first - 1)) {
      first = *label_start(tokens, first - 1);
    } else {
      return first;
    }
  }
}

/// True if the `)` at `close` ends the head of an `if`, a loop or a macro that acts like one.
bool ends_head(const Tokens& tokens, std::size_t close) {
  if (!tokens[close].is(")")) return false;
  const std::size_t name = tokens.partner(close) - 1;
  if (tokens[name].among("if while for switch constexpr")) return true;
  return tokens[name].kind == Token::Kind::Word &&
         !tokens[name].among("return else do throw co_return co_await delete new catch __catch") &&
         tokens[name - 1].among("; { } ) : else do") &&
         tokens[close + 1].kind != Token::Kind::None &&
         (tokens[close + 1].kind == Token::Kind::Word || tokens[close + 1].among("{ ++ --") ||
          (tokens[close + 1].starts_line && tokens[close + 1].among("* (")));
}

std::size_t simple_end(const Tokens& tokens, std::size_t first) {
  // A macro that takes a block, as in `FOR_EACH(item, list) { ... }`, needs no semicolon.
  const std::size_t block = tokens[first + 1].is("(") ? tokens.skip(first + 1) : first + 1;
  if (tokens[first].kind == Token::Kind::Word && tokens[block].is("{") &&
      !tokens[first].among("return throw co_return co_yield struct union enum class") &&
      (block > first + 1 || is_macro_name(tokens[first]))) {
    std::size_t last = tokens.partner(block);
    while (tokens[last + 1].among("catch __catch")) last = tokens.partner(tokens.skip(last + 2));
    return last;
  }
  std::size_t index = first;
  for (; !tokens[index].is(";"); index = tokens.skip(index)) {
    const bool runs_on = index > first && tokens[index].among("if for while do switch return else");
    if (index >= tokens.size() || tokens[index].closes() || runs_on) {
      throw Refusal("no `;` ends it; name a statement beside it, or an expression");
    }
  }
  return index;
}

/// The first token of the body of the `if` or the loop at `keyword`.
std::size_t body_start(const Tokens& tokens, std::size_t keyword) {
  const std::size_t head = keyword + (tokens[keyword + 1].is("(") ? 1 : 2);
  return tokens[head].is("(") ? tokens.skip(head) : head;
}

std::size_t statement_end(const Tokens& tokens, std::size_t first, int depth) {
  if (depth > max_nesting) {
    throw Refusal("it nests more than " + std::to_string(max_nesting) + " statements");
  }
  while (true) {
    const Token& token = tokens[first];
    if (skip_label(tokens, first) != first) {
      first = skip_label(tokens, first);
    } else if (token.is("[") && tokens[first + 1].is("[")) {
      first = tokens.skip(first);
    } else if (token.among("while for switch")) {
      first = body_start(tokens, first);
    } else if (token.is("if")) {
      const std::size_t last = statement_end(tokens, body_start(tokens, first), depth + 1);
      if (!tokens[last + 1].is("else")) return last;
      first = last + 2;
    } else {
      break;
    }
  }
  if (tokens[first].is("{")) return tokens.partner(first);
  if (tokens[first].is("do")) {
    return simple_end(tokens, statement_end(tokens, first + 1, depth + 1) + 1);
  }
  if (!tokens[first].is("try")) return simple_end(tokens, first);
  std::size_t last = tokens.partner(first + 1);
  while (tokens[last + 1].is("catch")) last = tokens.partner(tokens.skip(last + 2));
  return last;
}

bool ends_do_loop(const Tokens& tokens, std::size_t index) {
  if (!tokens[index].is("while") || !tokens[tokens.skip(index + 1)].is(";")) return false;
  for (std::size_t at = *tokens.enclosing(index) + 1; at < index; at = tokens.skip(at)) {
    if (tokens[at].is("do") && statement_end(tokens, at + 1, 0) + 1 == index) return true;
  }
  return false;
}

bool starts_statement(const Tokens& tokens, std::size_t first) {
  const std::size_t start = labels_start(tokens, first);
  const Token& previous = tokens[start - 1];
  if (tokens[first].kind == Token::Kind::Symbol && !tokens[first].among("{ ( [ * ++ -- :: !")) {
    return false;
  }
  if (previous.is(")") && tokens[tokens.partner(start - 1) - 1].is("switch")) return false;
  if (previous.is("}")) {
    const std::size_t open = tokens.partner(start - 1);
    const bool ends_value = tokens[first].among("( [") && !tokens[first].starts_line;
    return opens_block(tokens, open) && !ends_value;
  }
  const bool after_bare_macro = is_macro_name(previous) && previous.starts_line &&
                                tokens[start].starts_line && tokens[start - 2].among("; { }") &&
                                !tokens[first].among("{ (");
  return previous.among("; {") || after_bare_macro || is_unbraced_body(tokens, first);
}

/// Text on both sides of `span` must be compiled together, and stay clear of a pragma's statement.
void check_directives(const Tokens& tokens, Span span) {
  for (const std::string_view directive : tokens[span.first].directives) {
    const std::string_view text = directive_text(directive);
    if (text.starts_with("pragma omp") || text.starts_with("pragma GCC unroll") ||
        text.starts_with("pragma GCC ivdep")) {
      throw Refusal("a #pragma applies to it; name a statement beside it or inside it");
    }
  }
  int depth = 0;
  for (std::size_t index = span.first + 1; index <= span.last && depth >= 0; ++index) {
    for (const std::string_view directive : tokens[index].directives) {
      const std::string_view text = directive_text(directive);
      if (depth >= 0 && text.starts_with("if")) ++depth;
      if (text.starts_with("endif") || (text.starts_with("el") && depth == 0)) --depth;
    }
  }
  if (depth != 0) throw Refusal("an #if covers only part of it; name a smaller piece of code");
}

}  // namespace

Tokens split(std::string_view text) {
  return split_tokens(text, special, {"<<=", ">>=", "<=>", "->*", "...", "::", "->", "++", "--",
                                      "<<",  ">>",  "<=",  ">=",  "==",  "!=", "&&", "||", "+=",
                                      "-=",  "*=",  "/=",  "%=",  "&=",  "|=", "^="});
}

bool is_unbraced_body(const Tokens& tokens, std::size_t first) {
  const std::size_t previous = labels_start(tokens, first) - 1;
  return tokens[previous].among("else do") || ends_head(tokens, previous);
}

Span statement_at(const Tokens& tokens, std::size_t first) {
  if (!in_block(tokens, first)) {
    throw Refusal("it is not a statement of a function's body; name one, or name an expression");
  }
  if (tokens[first].among("else catch __catch") || ends_do_loop(tokens, first)) {
    throw Refusal(
        "it continues an earlier statement; name a statement inside it, or its "
        "condition as an expression");
  }
  if (!starts_statement(tokens, first)) {
    throw Refusal(
        "no statement starts there; give the statement from its first token, or name "
        "this code as an expression");
  }
  while (skip_label(tokens, first) != first) first = skip_label(tokens, first);
  const Span span{first, statement_end(tokens, first, 0)};
  check_directives(tokens, span);
  return span;
}

void check_expression(const Tokens& tokens, Span span) {
  static const Operators operators{
      {"= += -= *= /= %= &= |= ^= <<= >>= ?", "|| or", "&& and", "|", "^", "&",
       "== !=", "< > <= >= <=>", "<< >>", "+ -", "* / %"},
      "! ~ - + * & ++ -- not sizeof new delete co_await",
      ". -> :: ->*",
      "= += -= *= /= %= &= |= ^= <<= >>= ++ --",
      "&& || and or = ?",
      "; , if else while for do switch case return break continue goto auto const",
      true};
  check_operand(tokens, span, operators);
  auto open = tokens.enclosing(span.first);
  while (open && !opens_block(tokens, *open)) open = tokens.enclosing(*open);
  if (!open) throw Refusal("it is not in a function's body");
  for (std::size_t index = span.first - 1; index < span.last;
       index = index < span.first ? span.first : tokens.skip(index)) {
    const bool typed = tokens[index].kind == Token::Kind::Word &&
                       tokens[index + 1].kind == Token::Kind::Word &&
                       !tokens.contains({index, index + 1},
                                        "return else do throw new delete sizeof not and or "
                                        "co_await co_return co_yield");
    if (typed) throw Refusal("it is part of a declaration; name the statement or its initializer");
  }
  check_directives(tokens, span);
}

bool is_only_read(const Tokens& tokens, Span span) {
  constexpr std::string_view arithmetic = "&& || == != < > <= >= + - / % | ^";
  const Token& left = tokens[span.first - 1];
  const Token& right = tokens[span.last + 1];
  if (right.among(". [")) return false;
  if (left.is("&")) return false;
  if (left.among(arithmetic) || left.among("! ~") || right.among(arithmetic) ||
      right.among("? *")) {
    return !left.among("++ --");
  }
  if (left.is("(") && right.is(")")) return tokens[span.first - 2].among("if while switch");
  if (!left.among(assignments) || !right.is(";")) return false;
  // After a type that is not built in, `=` may bind a reference.
  const Token& type = tokens[span.first - 3];
  return !left.is("=") ||
         type.among("; { } ) . -> else * auto bool char short int long unsigned") ||
         type.text.ends_with("_t");
}

bool is_local(const Tokens& tokens, std::size_t index) {
  std::size_t body = index;
  for (auto open = tokens.enclosing(index); open; open = tokens.enclosing(*open)) {
    if (opens_block(tokens, *open)) body = *open;
  }
  for (std::size_t at = head_start(tokens, body); at < index; ++at) {
    if (!tokens[at].is(tokens[index].text) || !tokens[at + 1].among("= ; , ) ( { :")) continue;
    const Token& type = tokens[at - 1];
    const bool after_type = (type.among("> >>") && !tokens.spaced(at - 1)) ||
                            (type.kind == Token::Kind::Word && !type.among("return else do"));
    if (after_type) {
      return tokens.one_line({head_start(tokens, at), at - 1}).find("atomic") == std::string::npos;
    }
  }
  return false;
}

}  // namespace assay::probes::c
