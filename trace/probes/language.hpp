#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "trace/probes/probes.hpp"
#include "trace/probes/tokens.hpp"

namespace assay::probes {

/// A whole statement or expression.
struct Place {
  Span span;
  Site::Kind kind = Site::Kind::Statement;
  friend auto operator<=>(const Place&, const Place&) = default;  // NOLINT(*-use-nullptr)
};

/// What happens at a pause point: a random delay, a wait for a turn of one of `actions`, or both.
struct PausePoint {
  bool jitter = false;
  std::vector<std::string> actions;
};

/// An observation. `path` holds text and expressions in turn, starting and ending with text.
struct Field {
  std::vector<std::string> path;
  std::string value;
};

/// What a site logs. Each expression is on one line, and has `assay_value` for `$value`.
struct Event {
  std::string action, label, when;
  std::vector<Field> args, pre, post;
};

/// The sites that share a place and a moment. With no events, it only ends a thread's turn.
struct Probe {
  Site::Moment moment = Site::Moment::Across;
  std::vector<Event> events;
  bool reads_value = false;
};

/// Text to insert on both sides of some tokens.
struct Wrap {
  Span span;
  std::string before, after;
};

/// How to find and probe code in one language. Methods throw `Refusal`.
class Language {
 public:
  virtual ~Language() = default;

  [[nodiscard]] virtual Tokens split(std::string_view text) const = 0;
  /// The statement whose first token is `first`.
  [[nodiscard]] virtual Span statement_at(const Tokens& tokens, std::size_t first) const = 0;
  /// Refuses tokens that brackets cannot enclose without changing the program.
  virtual void check_expression(const Tokens& tokens, Span span) const = 0;

  [[nodiscard]] virtual Wrap write_pause(const Tokens& tokens, Place place,
                                         const PausePoint& point) const = 0;
  [[nodiscard]] virtual Wrap write_probe(const Tokens& tokens, Place place,
                                         const Probe& probe) const = 0;

  /// What a probed file starts with.
  [[nodiscard]] virtual std::string preamble() const = 0;
  /// The expression for `$thread`.
  [[nodiscard]] virtual std::string thread_name() const = 0;
  /// `line`, which has no line break, as a comment.
  [[nodiscard]] virtual std::string comment(std::string_view line) const = 0;
};

/// C and C++ are one language here, since a header may be compiled as either.
const Language& c_language();
const Language& python_language();

/// The operators of a language. Each string lists tokens with spaces between them.
struct Operators {
  std::vector<std::string_view> levels;  ///< Those between two operands, the loosest first.
  std::string_view prefixes;             ///< Those that bind tighter than all of `levels`.
  std::string_view members;              ///< Those that a member's name follows.
  std::string_view assignments;
  std::string_view associative;
  std::string_view statement_words;  ///< Tokens that no expression has outside brackets.
  bool templates = false;
};

/// Refuses `span` unless it is a whole operand of the operators beside it.
void check_operand(const Tokens& tokens, Span span, const Operators& operators);

}  // namespace assay::probes
