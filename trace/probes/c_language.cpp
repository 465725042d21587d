#include <algorithm>

#include "trace/probes/c_syntax.hpp"
#include "trace/probes/language.hpp"

namespace assay::probes {
namespace {

std::string write_fields(const std::string& part, const std::vector<Field>& fields) {
  std::string code;
  for (const Field& field : fields) {
    for (std::size_t index = 0; index < field.path.size(); ++index) {
      const std::string& piece = field.path[index];
      if (index % 2 == 1) {
        code += "ASSAY_KEY(" + piece + ") ";
      } else if (!piece.empty()) {
        const std::string json = string_literal(piece);
        code += "ASSAY_TEXT(" + string_literal(json.substr(1, json.size() - 2)) + ") ";
      }
    }
    code += "ASSAY_FIELD(" + part + ", " + field.value + ") ";
  }
  return code;
}

/// The statements on both sides of probed code, which keep their events in `array`.
struct Sides {
  std::string array, count, begin, end;

  Sides(const Probe& probe, std::string name)
      : array(std::move(name)),
        count(std::to_string(std::max<std::size_t>(probe.events.size(), 1))) {
    for (std::size_t index = 0; index < probe.events.size(); ++index) {
      const Event& event = probe.events[index];
      const std::string slot = array + "[" + std::to_string(index) + "], ";
      begin += "ASSAY_BEGIN(" + slot + write_fields("pre", event.pre) + ") ";
      end += "ASSAY_END(" + slot + string_literal(event.action) + ", " +
             string_literal(event.label) + ", (" + (event.when.empty() ? "1" : event.when) + "), " +
             write_fields("args", event.args) + write_fields("post", event.post) + ") ";
    }
    end += "assay_passed(); ";
  }

  /// The array has no initializer, so that a `goto` or a `case` may jump past it.
  [[nodiscard]] std::string opening() const {
    return begin.empty() ? "" : "(void)0; assay_event " + array + "[" + count + "]; " + begin;
  }
};

/// Braces are added only where they must be, so that a declaration keeps its scope.
Wrap around_statement(const Tokens& tokens, Span span, const std::string& before,
                      const std::string& after) {
  if (c::is_unbraced_body(tokens, span.first)) return {span, "{ " + before, " " + after + "}"};
  return {span, before, after.empty() ? "" : " " + after};
}

Wrap run_first(const Tokens& tokens, Place place, const std::string& statements) {
  if (place.kind == Site::Kind::Statement) {
    return around_statement(tokens, place.span, statements, "");
  }
  return {place.span, "(ASSAY_FIRST(" + statements + "), ", ")"};
}

Wrap log_first(const Tokens& tokens, Place place, const Probe& probe,
               const std::string& value = "") {
  const Sides sides(probe, "assay_first");
  return run_first(tokens, place, "{ " + value + sides.opening() + sides.end + "} ");
}

Wrap around_expression(const Tokens& tokens, Span span, const Probe& probe) {
  if (tokens.contains(span, "co_await co_yield")) {
    throw Refusal("it may resume on another thread; probe a statement after it");
  }
  const Sides sides(probe, "assay_at");
  const std::string use = c::is_only_read(tokens, span) ? "Read" : "Keep";
  const std::string value =
      probe.reads_value ? "ASSAY_VALUE(" + tokens.one_line(span) + ")" : "ASSAY_NO_VALUE";
  return {span,
          " ASSAY_AROUND(" + use + ", " + sides.count + ", (" + sides.begin + "), (" + sides.end +
              "), " + value + ", ",
          ")"};
}

void refuse_value(const Probe& probe) {
  if (probe.reads_value) {
    throw Refusal("it has no $value; only an expression or `return EXPRESSION;` has one");
  }
}

/// A constant or a local is returned as written, since a wrapper would lose its conversion to a
/// null pointer or its move. Nothing can change it between the event and the `return`.
Wrap around_return(const Tokens& tokens, Place place, const Probe& probe) {
  const Span value{place.span.first + 1, place.span.last - 1};
  const Token& first = tokens[value.first];
  if (first.among("; {")) {
    refuse_value(probe);
    if (tokens.contains(value, "( ++ -- =")) {
      throw Refusal(
          "it returns a list in braces; name an expression inside the list, or use "
          "the moment \"before\"");
    }
    return log_first(tokens, place, probe);
  }
  const bool bracketed = first.is("(") && value.last == value.first + 2;
  const std::size_t name = value.first + (bracketed ? 1 : 0);
  const bool settled = (bracketed || value.first == value.last) &&
                       (tokens[name].kind == Token::Kind::Literal ||
                        tokens[name].among("NULL nullptr") || c::is_local(tokens, name));
  if (!settled) return around_expression(tokens, value, probe);
  const std::string binding = "ASSAY_BIND(" + tokens.one_line(value) + ") ";
  return log_first(tokens, place, probe, probe.reads_value ? binding : "");
}

class C final : public Language {
 public:
  [[nodiscard]] Tokens split(std::string_view text) const override { return c::split(text); }

  [[nodiscard]] Span statement_at(const Tokens& tokens, std::size_t first) const override {
    return c::statement_at(tokens, first);
  }

  void check_expression(const Tokens& tokens, Span span) const override {
    c::check_expression(tokens, span);
  }

  [[nodiscard]] Wrap write_pause(const Tokens& tokens, Place place,
                                 const PausePoint& point) const override {
    std::string actions;
    for (const std::string& action : point.actions)
      actions += (actions.empty() ? "" : " ") + action;
    std::string code = point.jitter ? "assay_jitter(); " : "";
    if (!actions.empty()) code += "assay_pause(" + string_literal(actions) + "); ";
    return run_first(tokens, place, code);
  }

  [[nodiscard]] Wrap write_probe(const Tokens& tokens, Place place,
                                 const Probe& probe) const override {
    if (probe.moment == Site::Moment::Before) return log_first(tokens, place, probe);
    if (place.kind == Site::Kind::Expression) return around_expression(tokens, place.span, probe);
    const Token& first = tokens[place.span.first];
    if (first.is("return")) return around_return(tokens, place, probe);
    refuse_value(probe);
    if (first.among("break continue goto throw co_return")) return log_first(tokens, place, probe);
    const Sides sides(probe, "assay_at_" + std::to_string(place.span.first));
    return around_statement(tokens, place.span, sides.opening(), sides.end);
  }

  [[nodiscard]] std::string preamble() const override {
    return "#include <assay_probe.h>\n#line 1\n";
  }

  [[nodiscard]] std::string thread_name() const override { return "assay_thread()"; }

  /// A block comment, which C89 has too, and which a backslash at its end cannot extend.
  [[nodiscard]] std::string comment(std::string_view line) const override {
    std::string text = "/* ";
    for (const char character : line) {
      const bool marks =
          (character == '/' && text.back() == '*') || (character == '*' && text.back() == '/');
      if (marks) text += ' ';
      text += character;
    }
    return text + " */";
  }
};

}  // namespace

const Language& c_language() {
  static const C language;
  return language;
}

}  // namespace assay::probes
