#include "checker/syntax/config.hpp"

#include <gmock/gmock.h>

namespace assay::checker {
namespace {

using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::ThrowsMessage;

Config config_of(const std::string& text) { return parse_config(make_source("M.cfg", text)); }

auto named(const std::string& text) { return Field(&ConfigName::text, text); }

TEST(ConfigParser, ReadsEverySection) {
  const Config config = config_of(
      "\xEF\xBB\xBF\\* comment\r\nSPECIFICATION Spec (* INIT *)\r\nINVARIANTS A I!B INVARIANT C\r\n"
      "PROPERTIES P CONSTRAINT Small ACTION_CONSTRAINTS Slow VIEW V SYMMETRY S ALIAS Shown\r\n"
      "POSTCONDITION Done CHECK_DEADLOCK FALSE CONSTANTS");
  EXPECT_EQ(config.specification->text, "Spec");
  EXPECT_FALSE(config.init);
  EXPECT_THAT(config.invariants, ElementsAre(named("A"), named("I!B"), named("C")));
  EXPECT_THAT(config.properties, ElementsAre(named("P")));
  EXPECT_THAT(config.constraints, ElementsAre(named("Small")));
  EXPECT_THAT(config.action_constraints, ElementsAre(named("Slow")));
  EXPECT_THAT(config.postconditions, ElementsAre(named("Done")));
  EXPECT_EQ(config.view->text + config.symmetry->text + config.alias->text, "VSShown");
  EXPECT_EQ(config.check_deadlock, false);
}

TEST(ConfigParser, ReadsValuesAndOverrides) {
  const Config config =
      config_of(R"(CONSTANTS Low=-9223372036854775808 S = {zz, "s", {TRUE}, n1, zz}
    A <- B  C <- [M] D  E = [M] 3  F(1, n2) = 2)");
  EXPECT_EQ(config.assignments[0].value.number, INT64_MIN);
  EXPECT_EQ(config.assignments[1].value.elements[2].elements[0].kind, ConfigValue::Kind::Boolean);
  EXPECT_EQ(config.assignments[2].module, "M");
  EXPECT_EQ(config.assignments[3].arguments.size(), 2);
  EXPECT_EQ(config.overrides[0].replacement.text, "B");
  EXPECT_EQ(config.overrides[1].module, "M");
  EXPECT_THAT(config.symbols(), ElementsAre("zz", "s", "n1", "n2"));
}

TEST(ConfigParser, ReadsTheSectionOfASpec) {
  const auto source =
      make_source("M.tla", "---- MODULE M ----\n====\n---- CONFIG M ----\nINIT Start\n====\n?");
  EXPECT_EQ(parse_config(source).init->text, "Start");
}

TEST(ConfigParser, ErrorsNameThePlaceAndCause) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"INIT A\nINIT B", "M.cfg:2:1: INIT is given twice"},
      {"INVARIENT A", "M.cfg:1:1: expected a keyword"},
      {"NEXT", "expected a name, found the end"},
      {"CONSTANT N = 1..3", "Name <- Definition"},
      {"CONSTANT N = <<1>>", "Name <- Definition"},
      {"CONSTANT N = {1", "expected `,` or `}`"},
      {"CONSTANT N 3", "`=` or `<-` after N"},
      {"CHECK_DEADLOCK no", "TRUE or FALSE"},
      {"CONSTANT N = " + std::string(100'000, '{'), "limit of 500"}};
  for (const auto& refused : cases) {
    EXPECT_THAT([&] { config_of(refused.first); },
                ThrowsMessage<SourceError>(HasSubstr(refused.second)));
  }
}

}  // namespace
}  // namespace assay::checker
