#include "agent/config.hpp"

#include <gmock/gmock.h>

#include "tests/variable.hpp"
#include "tests/workspace/refusal.hpp"

namespace assay::agent {
namespace {

using testing::HasSubstr;
using testing::Not;

struct Config : testing::Test {
  workspace::ScratchFolder home;
  Variable home_variable{"HOME", home.path().c_str()};
  Variable folder_variable{"XDG_CONFIG_HOME", nullptr};
  Variable url_variable{"ANTHROPIC_BASE_URL", nullptr};

  void write(const std::string& text) const {
    workspace::write_file(home.path() / ".config/assay/config.toml", text);
  }

  [[nodiscard]] std::string refused(const std::string& text) const {
    write(text);
    return workspace::refusal([] { load_profile(""); });
  }
};

TEST_F(Config, DefaultProfileNeedsNoFile) {
  const auto profile = load_profile("");
  EXPECT_EQ(profile.name, "anthropic");
  EXPECT_EQ(profile.driver, "anthropic");
  EXPECT_EQ(profile.key_variable, "ANTHROPIC_API_KEY");
  EXPECT_GT(profile.max_calls, 0);
}

TEST_F(Config, UsersFileOverlaysAndAddsProfiles) {
  const auto built_in = load_profile("");
  write(
      "\xef\xbb\xbf"
      "default_agent = 'gateway'\r\n\r\n[agents.anthropic]\r\nmax_calls = 7\r\n"
      "[agents.gateway]\r\nmodel = 'small'\r\nauth_header = 'x-api-key'\r\neffort = ''");

  EXPECT_EQ(load_profile("anthropic").max_calls, 7);
  EXPECT_EQ(load_profile("anthropic").model, built_in.model);
  const auto gateway = load_profile("");
  EXPECT_EQ(gateway.name, "gateway");
  EXPECT_EQ(gateway.model, "small");
  EXPECT_EQ(gateway.auth_header, Profile::AuthHeader::ApiKey);
  EXPECT_EQ(gateway.effort, "");
  EXPECT_EQ(gateway.max_calls, built_in.max_calls);
}

TEST_F(Config, VariableOverridesTheBuiltInUrlButNotTheUsers) {
  const Variable url("ANTHROPIC_BASE_URL", "https://variable.invalid");
  write("[agents.own]\nbase_url = 'https://own.invalid'");

  EXPECT_EQ(load_profile("").base_url, "https://variable.invalid");
  EXPECT_EQ(load_profile("own").base_url, "https://own.invalid");
}

TEST_F(Config, OnlyAnAbsoluteConfigFolderCounts) {
  const auto folder = home.path() / "other";
  workspace::write_file(folder / "assay/config.toml", "agents.anthropic.model = 'other'");
  const Variable absolute("XDG_CONFIG_HOME", folder.c_str());
  EXPECT_EQ(load_profile("").model, "other");
  const Variable relative("XDG_CONFIG_HOME", std::filesystem::relative(folder).c_str());
  EXPECT_NE(load_profile("").model, "other");
}

TEST_F(Config, MistakesAreNamedWithTheirLine) {
  EXPECT_THAT(refused("[agents.a]\n\nmodle = 'x'"),
              HasSubstr("config.toml:3: unknown key 'modle'"));
  EXPECT_THAT(refused("\n[agent.a]"), HasSubstr(":2: unknown key 'agent'"));
  EXPECT_THAT(refused("\nagents = 3"), HasSubstr(":2: 'agents' must be a table"));
  EXPECT_THAT(refused("\n[agents"), HasSubstr("config.toml:2: "));
  EXPECT_THAT(refused("version = 2"), HasSubstr(":1: 'version' must be 1"));
  EXPECT_THAT(refused("agents.a.max_calls = 0"), HasSubstr("must be an integer from 1"));
  EXPECT_THAT(refused("agents.a.max_calls = '9'"), HasSubstr("must be an integer"));
  EXPECT_THAT(refused("agents.a.driver = 'other'"), HasSubstr("must be \"anthropic\""));
  EXPECT_THAT(refused(R"(agents.a.api_version = "1\r\nHost: x")"), HasSubstr("on one line"));
  EXPECT_THAT(refused("agents.a.key_variable = 'sk-decoy'"),
              testing::AllOf(HasSubstr("not its value"), Not(HasSubstr("decoy"))));
}

TEST_F(Config, DeepKeysAndLargeFilesAreRefused) {
  std::string dots;
  while (dots.size() < 16'000) dots += "a.";
  EXPECT_THAT(refused(dots + "a = 1"), HasSubstr("unknown key 'a'"));
  EXPECT_THAT(refused(dots + dots + "a = 1"), HasSubstr("larger than 16 KiB"));
}

TEST_F(Config, UnknownProfileListsTheKnownOnes) {
  EXPECT_THAT(refused("default_agent = 'b'\n[agents.a]"),
              HasSubstr("unknown agent 'b'; the agents are a, anthropic, "));
}

}  // namespace
}  // namespace assay::agent
