#include "trace/probes/observations.hpp"

#include "trace/probes/anchors.hpp"

namespace assay::probes {
namespace {

/// Turns the observations of one part of a site into code.
struct Translation {
  const Language& language;
  Probe& probe;
  bool has_value = false;

  [[nodiscard]] std::string expression(const std::string& code) const {
    const Tokens tokens = language.split(code);
    if (tokens.size() == 0) throw Refusal("an observation is empty");
    const std::string subject = "the observation " + excerpt(code);
    if (!tokens.balanced({0, tokens.size() - 1})) {
      throw Refusal(subject + " has brackets or quotes that do not pair up");
    }
    std::string line;
    for (std::size_t index = 0; index < tokens.size(); ++index) {
      const Token& token = tokens[index];
      if (token.is(";") && !tokens.enclosing(index)) throw Refusal(subject + " is no expression");
      if (is_unclosed(token)) throw Refusal(subject + " has a quote that is not closed");
      if (index > 0 && tokens.spaced(index)) line += ' ';
      line += token.text.starts_with('$') ? placeholder(token, subject) : std::string(token.text);
    }
    return line;
  }

  [[nodiscard]] std::vector<Field> fields(const std::map<std::string, std::string>& part) const {
    std::vector<Field> fields;
    fields.reserve(part.size());
    for (const auto& [key, code] : part) fields.push_back({path(key), expression(code)});
    return fields;
  }

 private:
  static bool is_unclosed(const Token& token) {
    const std::size_t quote = token.text.find_first_of("\"'");
    const bool is_number = token.text[0] >= '0' && token.text[0] <= '9';
    return quote != std::string_view::npos && !is_number &&
           (quote + 1 == token.text.size() || token.text.back() != token.text[quote]);
  }

  [[nodiscard]] std::string placeholder(const Token& token, const std::string& subject) const {
    if (token.is("$thread")) return language.thread_name();
    if (!token.is("$value")) {
      throw Refusal(subject + " has " + std::string(token.text) +
                    "; outside strings there are only $thread and $value");
    }
    if (!has_value) {
      throw Refusal(subject +
                    " reads $value before the code has run; use it in `when`, `args` or "
                    "`post`, and not with the moment \"before\"");
    }
    probe.reads_value = true;
    return "assay_value";
  }

  [[nodiscard]] std::vector<std::string> path(const std::string& key) const {
    std::vector<std::string> pieces;
    std::size_t from = 0;
    for (std::size_t open = 0; (open = key.find('{', from)) != std::string::npos;) {
      const Tokens rest = language.split(std::string_view(key).substr(open));
      std::size_t close = 1;
      while (close < rest.size() && !(rest[close].is("}") && rest.enclosing(close) == 0)) ++close;
      if (close == rest.size()) throw Refusal("the path " + excerpt(key) + " lacks a `}`");
      pieces.push_back(key.substr(from, open - from));
      pieces.push_back(expression(key.substr(open + 1, rest[close].offset - 1)));
      from = open + rest[close].end();
    }
    pieces.push_back(key.substr(from));
    return pieces;
  }
};

}  // namespace

void add_event(Probe& probe, const Site& site, const Language& language) {
  const Translation before{language, probe, false};
  const Translation after{language, probe, site.moment == Site::Moment::Across};
  probe.events.push_back({site.action, site.file + ":" + std::to_string(site.anchor.line),
                          site.when.empty() ? "" : after.expression(site.when),
                          after.fields(site.args), before.fields(site.pre),
                          after.fields(site.post)});
}

}  // namespace assay::probes
