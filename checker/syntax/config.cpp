#include "checker/syntax/config.hpp"

#include <map>
#include <unordered_set>

#include "checker/syntax/lexer.hpp"
#include "checker/syntax/parser.hpp"

namespace assay::checker {
namespace {

const std::map<std::string_view, std::optional<ConfigName> Config::*> kSingles{
    {"SPECIFICATION", &Config::specification},
    {"INIT", &Config::init},
    {"NEXT", &Config::next},
    {"VIEW", &Config::view},
    {"SYMMETRY", &Config::symmetry},
    {"ALIAS", &Config::alias},
    {"_PERIODIC", &Config::periodic},
    {"_RL_REWARD", &Config::reward}};

const std::map<std::string_view, std::vector<ConfigName> Config::*> kLists{
    {"INVARIANT", &Config::invariants},
    {"INVARIANTS", &Config::invariants},
    {"PROPERTY", &Config::properties},
    {"PROPERTIES", &Config::properties},
    {"CONSTRAINT", &Config::constraints},
    {"CONSTRAINTS", &Config::constraints},
    {"ACTION_CONSTRAINT", &Config::action_constraints},
    {"ACTION_CONSTRAINTS", &Config::action_constraints},
    {"POSTCONDITION", &Config::postconditions},
    {"POSTCONDITIONS", &Config::postconditions},
    {"_POSSIBLE", &Config::possible}};

/// Where the text after the line `---- CONFIG Name ----` begins.
std::size_t find_config_section(const Source& source) {
  const std::string_view text = source.text;
  for (auto at = text.find("----"); at != std::string_view::npos; at = text.find("----", at)) {
    at = std::min(text.find_first_not_of("- \t", at), text.size());
    if (text.substr(at).starts_with("CONFIG ")) return std::min(text.find('\n', at), text.size());
  }
  throw SourceError({}, source.name + ": no section begins with `---- CONFIG Name ----`");
}

class ConfigParser {
 public:
  ConfigParser(const SourcePtr& source, bool embedded)
      : in_(tokenize(*source, embedded ? find_config_section(*source) : 0)), embedded_(embedded) {
    config_.source = source;
  }

  Config run() {
    while (!at_end()) section();
    return std::move(config_);
  }

 private:
  [[nodiscard]] bool at_end() const {
    return in_.peek().kind == Token::Kind::End || (embedded_ && in_.peek().is("===="));
  }

  [[nodiscard]] bool at_section() const {
    const Token& token = in_.peek();
    return at_end() || token.is("CONSTANT") || token.text == "CHECK_DEADLOCK" ||
           kSingles.contains(token.text) || kLists.contains(token.text);
  }

  void section() {
    if (!at_section()) in_.fail("a keyword such as SPECIFICATION, CONSTANT or INVARIANT");
    const Token& keyword = in_.take();
    const auto refuse_repeat = [&](bool given) {
      if (given) throw SourceError(keyword.span, std::string(keyword.text) + " is given twice");
    };
    if (const auto single = kSingles.find(keyword.text); single != kSingles.end()) {
      refuse_repeat((config_.*single->second).has_value());
      config_.*single->second = name();
    } else if (const auto list = kLists.find(keyword.text); list != kLists.end()) {
      while (!at_section()) (config_.*list->second).push_back(name());
    } else if (keyword.is("CONSTANT")) {
      while (!at_section()) constant();
    } else {
      refuse_repeat(config_.check_deadlock.has_value());
      if (in_.peek().text != "TRUE" && in_.peek().text != "FALSE") in_.fail("TRUE or FALSE");
      config_.check_deadlock = in_.take().text == "TRUE";
    }
  }

  /// An identifier, an operator symbol or `I!Name`.
  ConfigName name() {
    ConfigName result{"", in_.peek().span};
    do {
      if (in_.peek().kind != Token::Kind::Identifier && in_.peek().symbol == nullptr) {
        in_.fail("a name");
      }
      result.text += (result.text.empty() ? "" : "!") + std::string(in_.take().text);
    } while (in_.accept("!"));
    result.span = in_.since(result.span);
    return result;
  }

  std::string module_in_brackets() {
    if (!in_.accept("[")) return {};
    if (!in_.peek(1).is("]")) refuse_expression();
    std::string module = name().text;
    in_.take();
    return module;
  }

  /// The values that may stand after `<-` as if they were definitions.
  static std::optional<ConfigValue> built_in_value(const std::string& name) {
    const ConfigValue no{ConfigValue::Kind::Boolean, 0};
    const ConfigValue yes{ConfigValue::Kind::Boolean, 1};
    if (name == "TRUE" || name == "FALSE") return name == "TRUE" ? yes : no;
    if (name == "BOOLEAN") return ConfigValue{ConfigValue::Kind::Set, 0, "", {no, yes}};
    return std::nullopt;
  }

  void constant() {
    ConfigName target = name();
    if (in_.accept("<-")) {
      std::string module = module_in_brackets();
      ConfigName replacement = name();
      if (auto built_in = built_in_value(replacement.text)) {
        config_.assignments.push_back({std::move(target), std::move(*built_in), std::move(module)});
      } else {
        config_.overrides.push_back({std::move(target), std::move(replacement), std::move(module)});
      }
      return;
    }
    std::vector<ConfigValue> arguments;
    if (in_.accept("(")) arguments = values(")", 0);
    if (!in_.accept("=")) in_.fail("`=` or `<-` after " + target.text);
    std::string module = module_in_brackets();
    config_.assignments.push_back(
        {std::move(target), value(0), std::move(module), std::move(arguments)});
  }

  std::vector<ConfigValue> values(std::string_view close, int depth) {
    std::vector<ConfigValue> list;
    if (in_.accept(close)) return list;
    do {
      list.push_back(value(depth + 1));
    } while (in_.accept(","));
    if (!in_.accept(close)) in_.fail("`,` or `" + std::string(close) + "`");
    return list;
  }

  ConfigValue value(int depth) {
    using Kind = ConfigValue::Kind;
    if (depth > kMaxNesting) {
      throw SourceError(in_.peek().span,
                        "nesting is deeper than the limit of " + std::to_string(kMaxNesting));
    }
    if (in_.accept("{")) return {Kind::Set, 0, "", values("}", depth)};
    const bool negative = in_.peek(1).kind == Token::Kind::Number && in_.accept("-");
    const Token& token = in_.peek();
    if (token.kind == Token::Kind::Number) {
      if (in_.peek(1).is("..")) refuse_expression();
      return {Kind::Integer, number_value(in_.take(), negative)};
    }
    if (token.kind == Token::Kind::String) return {Kind::String, 0, string_value(in_.take())};
    if (!token.word()) refuse_expression();
    in_.take();
    if (token.text == "TRUE" || token.text == "FALSE") {
      return {Kind::Boolean, token.text == "TRUE" ? 1 : 0};
    }
    return {Kind::ModelValue, 0, std::string(token.span.text())};
  }

  [[noreturn]] void refuse_expression() const {
    throw SourceError(in_.peek().span,
                      "expected an integer, a string, TRUE, FALSE, a model value or a set of them; "
                      "define any other value in the module and write `Name <- Definition`");
  }

  TokenCursor in_;
  bool embedded_;
  Config config_;
};

void list_symbols(const ConfigValue& value, std::unordered_set<std::string_view>& seen,
                  std::vector<std::string>& symbols) {
  const bool named =
      value.kind == ConfigValue::Kind::String || value.kind == ConfigValue::Kind::ModelValue;
  if (named && seen.insert(value.text).second) symbols.push_back(value.text);
  for (const ConfigValue& element : value.elements) list_symbols(element, seen, symbols);
}

}  // namespace

std::vector<std::string> Config::symbols() const {
  std::unordered_set<std::string_view> seen;
  std::vector<std::string> list;
  for (const Assignment& assignment : assignments) {
    for (const ConfigValue& argument : assignment.arguments) list_symbols(argument, seen, list);
    list_symbols(assignment.value, seen, list);
  }
  return list;
}

Config parse_config(const SourcePtr& source) {
  return ConfigParser(source, source->name.ends_with(".tla")).run();
}

}  // namespace assay::checker
