#include "trace/match.hpp"

#include <gmock/gmock.h>

#include "checker/evaluator.hpp"
#include "tests/trace/shop.hpp"

namespace assay::trace {
namespace {

class Match : public testing::Test {
 protected:
  checker::Value value(const std::string& text) {
    return text.empty() ? checker::Value() : evaluator_.evaluate(text);
  }

  bool fits(const std::string& json, const std::string& after, const std::string& before = "") {
    return matches(parse_pattern(json), value(after), value(before));
  }

 private:
  checker::Model model_ = shop({});
  checker::Evaluator evaluator_{model_};
};

TEST_F(Match, JsonIsReadByTheKindOfTheValue) {
  EXPECT_TRUE(fits("[2, 1]", "{1, 2}"));
  EXPECT_FALSE(fits("[2, 1]", "<<1, 2>>"));
  EXPECT_TRUE(fits(R"(["Nobody", "tea"])", R"(<<Nobody, "tea">>)"));
  EXPECT_TRUE(fits(R"({"b": 1, "a": 1})", "[c \\in Clerk |-> 1]"));
  EXPECT_TRUE(fits(R"({"0": true, "-1": true})", "[n \\in -1..0 |-> TRUE]"));
  EXPECT_TRUE(fits(R"({"<<1, 2>>": 3})", "<<1, 2>> :> 3"));
  EXPECT_TRUE(fits("[]", "<<>>") && fits("{}", "<<>>") && fits("[]", "{}"));
  EXPECT_FALSE(fits("{}", "{}") || fits("1", "TRUE") || fits(R"("1")", "1") || fits("[]", "Nat"));
}

TEST_F(Match, ValuesMatchWhole) {
  EXPECT_FALSE(fits("[1]", "{1, 2}"));
  EXPECT_FALSE(fits("[1, 1]", "{1, 2}"));
  EXPECT_FALSE(fits("[1, 2, 3]", "{1, 2}"));
  EXPECT_FALSE(fits(R"({"x": 1})", "[x |-> 1, y |-> 2]"));
  EXPECT_FALSE(fits(R"({"true": 1, "TRUE": 1})", "[p \\in BOOLEAN |-> 1]"));
}

TEST_F(Match, EachElementOfASetNeedsAPatternOfItsOwn) {
  const std::string set = "{[x |-> 1, y |-> 1], [x |-> 1, y |-> 2]}";
  EXPECT_TRUE(fits(R"([{"$has": {"x": 1}}, {"$has": {"y": 1}}])", set));
  EXPECT_FALSE(fits(R"([{"$has": {"x": 1}}])", set));
  EXPECT_FALSE(fits(R"([{"$has": {"y": 1}}, {"$has": {"y": 1}}])", set));
}

TEST_F(Match, HasFindsAPartOrAnElement) {
  EXPECT_TRUE(fits(R"({"$has": {"x": 1}})", "[x |-> 1, y |-> 2]"));
  EXPECT_TRUE(fits(R"({"$has": {"x": 1}})", "{[x |-> 1, y |-> 2]}"));
  EXPECT_TRUE(fits(R"({"$has": {"x": 1}})", "[x |-> 1, y |-> 2] :> 3"));
  EXPECT_FALSE(fits(R"({"$has": {"x": 1}})", "[x |-> 1, y |-> 2] :> 0"));
  EXPECT_FALSE(fits(R"({"$has": {"r": {"x": 1}}})", "{[r |-> [x |-> 1, y |-> 2]]}"));
}

TEST_F(Match, AddedAndRemovedNeedAChange) {
  EXPECT_TRUE(fits(R"({"$added": 2})", "{1, 2}", "{1}"));
  EXPECT_FALSE(fits(R"({"$added": 1})", "{1, 2}", "{1}"));
  EXPECT_TRUE(fits(R"({"$added": "m"})", "[m |-> 2]", "[m |-> 1]"));
  EXPECT_FALSE(fits(R"({"$removed": "m"})", "[m |-> 2]", "[m |-> 1]"));
  EXPECT_TRUE(fits(R"({"$removed": "m"})", "<<>>", "[m |-> 1]"));
  EXPECT_TRUE(fits(R"({"s": {"$added": 2, "$removed": 1}})", "[s |-> {2}]", "[s |-> {1}]"));
  EXPECT_FALSE(fits(R"({"s": {"$added": 2, "$removed": 1}})", "[s |-> {1, 2}]", "[s |-> {1}]"));
  EXPECT_FALSE(fits(R"([{"$added": 1}])", "{{1}}", "{{1}}"));
}

TEST_F(Match, AMismatchIsNarrowedToItsField) {
  EXPECT_EQ(describe_mismatch("r", parse_pattern(R"({"x": 1, "y": [5, 7]})"),
                              value("[x |-> 1, y |-> <<5, 6>>]")),
            "r/y/2 is 6 in the model, 7 in the trace");
  EXPECT_THAT(describe_mismatch("s", parse_pattern("[1, 2]"), value("{1}")),
              testing::EndsWith("; only the trace has 2"));
  EXPECT_THAT(
      describe_mismatch("s", parse_pattern(R"({"$added": 1})"), value("{1, 2}"), value("{1}")),
      testing::StartsWith("s gains 2 and loses nothing in the model"));
}

}  // namespace
}  // namespace assay::trace
