#include "agent/config.hpp"

#include <toml++/toml.h>

#include <algorithm>
#include <climits>
#include <cstdlib>
#include <map>
#include <vector>

#include "workspace/files.hpp"

namespace assay::agent {

const std::map<std::string_view, std::string_view>& config_files();

namespace {

namespace fs = std::filesystem;
using workspace::InputError;

constexpr int kConfigVersion = 1;
// Also bounds the depth of a dotted key, on which toml++ recurses.
constexpr std::size_t kMostConfigBytes = std::size_t{16} << 10;
constexpr const char* kBaseProfile = "anthropic";

struct Configuration {
  std::string default_agent;
  std::map<std::string, Profile> agents;
};

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

[[noreturn]] void refuse(const toml::source_region& place, const std::string& cause) {
  throw InputError(*place.path + ":" + std::to_string(place.begin.line) + ": " + cause);
}

/// One `key = value` of a file.
struct Setting {
  const toml::key& key;
  const toml::node& value;

  [[noreturn]] void expected(const std::string& what) const {
    refuse(key.source(), "'" + std::string(key.str()) + "' must be " + what);
  }

  [[noreturn]] void unknown(const std::string& known) const {
    refuse(key.source(),
           "unknown key '" + std::string(key.str()) + "'; the keys here are " + known);
  }

  [[nodiscard]] std::string text_or_empty() const {
    auto text = value.value_exact<std::string>();
    if (!text || std::any_of(text->begin(), text->end(), [](unsigned char c) { return c < ' '; })) {
      expected("a string on one line");
    }
    return std::move(*text);
  }

  [[nodiscard]] std::string text() const {
    auto text = text_or_empty();
    if (text.empty()) expected("a string that is not empty");
    return text;
  }

  [[nodiscard]] std::string one_of(const std::vector<std::string>& choices) const {
    auto text = text_or_empty();
    if (std::find(choices.begin(), choices.end(), text) != choices.end()) return text;
    std::string list;
    for (const auto& choice : choices) list += (list.empty() ? "\"" : " or \"") + choice + '"';
    expected(list);
  }

  [[nodiscard]] int number(int least) const {
    const auto number = value.value_exact<std::int64_t>();
    if (!number || *number < least || *number > INT_MAX) {
      expected("an integer from " + std::to_string(least) + " to " + std::to_string(INT_MAX));
    }
    return static_cast<int>(*number);
  }

  [[nodiscard]] const toml::table& table() const {
    if (!value.is_table()) expected("a table");
    return *value.as_table();
  }
};

void apply(const Setting& setting, Profile& profile) {
  const auto key = setting.key.str();
  if (key == "driver") {
    profile.driver = setting.one_of({"anthropic"});
  } else if (key == "model") {
    profile.model = setting.text();
  } else if (key == "base_url") {
    profile.base_url = setting.text();
  } else if (key == "key_variable") {
    profile.key_variable = setting.text();
    // A key pasted here by mistake must not come back in a message.
    if (profile.key_variable.find_first_of("-= ") != std::string::npos) {
      setting.expected("the name of an environment variable, not its value");
    }
  } else if (key == "auth_header") {
    const bool bearer = setting.one_of({"bearer", "x-api-key"}) == "bearer";
    profile.auth_header = bearer ? Profile::AuthHeader::Bearer : Profile::AuthHeader::ApiKey;
  } else if (key == "api_version") {
    profile.api_version = setting.text();
  } else if (key == "max_tokens") {
    profile.max_tokens = setting.number(1);
  } else if (key == "effort") {
    profile.effort = setting.text_or_empty();
  } else if (key == "max_calls") {
    profile.max_calls = setting.number(1);
  } else if (key == "max_retries") {
    profile.max_retries = setting.number(0);
  } else {
    setting.unknown(
        "driver, model, base_url, key_variable, auth_header, api_version, max_tokens, effort, "
        "max_calls and max_retries");
  }
}

void overlay_agents(const toml::table& agents, Configuration& configuration) {
  const auto base = configuration.agents[kBaseProfile];
  for (const auto& [name, table] : agents) {
    auto& profile = configuration.agents.try_emplace(std::string(name.str()), base).first->second;
    profile.name = name.str();
    for (const auto& [key, value] : Setting{name, table}.table()) apply({key, value}, profile);
  }
}

void overlay(std::string_view text, const std::string& file, Configuration& configuration) {
  if (text.size() > kMostConfigBytes) throw InputError(file + ": is larger than 16 KiB");
  toml::table table;
  try {
    table = toml::parse(text, std::string_view(file));
  } catch (const toml::parse_error& error) {
    refuse(error.source(), std::string(error.description()));
  }
  for (const auto& [key, value] : table) {
    const Setting setting{key, value};
    if (key == "version") {
      if (setting.number(1) != kConfigVersion) setting.expected("1 for this release of Assay");
    } else if (key == "default_agent") {
      configuration.default_agent = setting.text();
    } else if (key == "agents") {
      overlay_agents(setting.table(), configuration);
    } else {
      setting.unknown("version, default_agent and agents");
    }
  }
}

/// A relative folder counts as none: it would lie in the working folder, perhaps an audited one.
fs::path user_file() {
  fs::path folder = variable("XDG_CONFIG_HOME");
  if (folder.is_relative()) folder = fs::path(variable("HOME")) / ".config";
  return folder.is_absolute() ? folder / "assay/config.toml" : fs::path();
}

}  // namespace

Profile load_profile(const std::string& name) {
  Configuration configuration;
  overlay(config_files().at("default.toml"), "configs/default.toml", configuration);
  if (const auto url = variable("ANTHROPIC_BASE_URL"); !url.empty()) {
    configuration.agents.at(kBaseProfile).base_url = url;
  }
  if (const auto file = user_file(); fs::exists(file)) {
    overlay(workspace::read_file(file), file, configuration);
  }

  const auto& wanted = name.empty() ? configuration.default_agent : name;
  if (configuration.agents.contains(wanted)) return configuration.agents.at(wanted);
  std::string known;
  for (const auto& entry : configuration.agents) known += entry.first + ", ";
  throw InputError("unknown agent '" + wanted + "'; the agents are " + known +
                   "external and replay:FILE");
}

}  // namespace assay::agent
