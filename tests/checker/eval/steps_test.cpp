#include <fstream>

#include "checker/evaluator.hpp"
#include "tests/checker/specs.hpp"

namespace assay::checker::specs {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

/// A model of `x` and `y`, which both start at 0.
Model load(const std::string& body, const std::map<std::string, std::string>& others = {}) {
  return Folder("VARIABLES x, y\nInit == x = 0 /\\ y = 0\n" + body, others)
      .load("INIT Init NEXT Next");
}

const State kZeros{Value::small(0), Value::small(0)};

std::string describe_path(const Model& model, const ActionPath& path) {
  std::string text;
  for (std::size_t entry = 0; entry < path.size(); ++entry) {
    text += " " + model.actions()[path.action(entry)].name;
    for (const Value argument : path.arguments(entry)) {
      text += ":" + to_string(argument);
    }
  }
  return text;
}

/// Each step from the initial state as `x,y`, and then its path if that is wanted.
std::vector<std::string> steps_of(const Model& model, bool with_paths = false) {
  std::vector<std::string> steps;
  Evaluator(model).successors(kZeros, {[&](StateView next, const ActionPath& path) {
                                steps.push_back(to_string(next[0]) + "," + to_string(next[1]) +
                                                (with_paths ? describe_path(model, path) : ""));
                                return true;
                              }});
  return steps;
}

TEST(Steps, TheFirstBoundNameChangesFastest) {
  EXPECT_THAT(steps_of(load(R"(Next == \E a, b \in 1..2 : x' = a /\ y' = b)")),
              ElementsAre("1,1", "2,1", "1,2", "2,2"));
}

TEST(Steps, EveryTrueBranchOfAGuardGivesAStepUntilAllIsFilled) {
  EXPECT_THAT(steps_of(load(R"(Next == (x = 0 \/ y = 0) /\ x' = 1 /\ y' = 1)")),
              ElementsAre("1,1", "1,1"));
  EXPECT_THAT(steps_of(load(R"(Next == x' = 1 /\ y' = 1 /\ (x = 0 \/ y = 0))")),
              ElementsAre("1,1"));
}

TEST(Steps, AFilledVariableIsTested) {
  EXPECT_THAT(steps_of(load(R"(Next == x' \in 0..2 /\ x' \in 1..3 /\ x' = 2 /\ y' \subseteq {1})")),
              ElementsAre("2,{}", "2,{1}"));
  EXPECT_THAT(steps_of(load(R"(Next == x' = 1 /\ UNCHANGED <<x, y>>)")), IsEmpty());
}

TEST(Steps, ArgumentsAndLetFollowPrimesAndBacktracking) {
  EXPECT_THAT(steps_of(load(R"(
    Grows(e) == e < e'
    Pick(target, twice) == \E v \in 0..2 : target = v /\ y' = twice
    Next == LET sum == x + y IN Pick(x', 2 * x') /\ Grows(sum) /\ sum' = 3 * x')")),
              ElementsAre("1,2", "2,4"));
  EXPECT_THAT(
      steps_of(load("Sum == x + y\nNext == x' \\in 1..2 /\\ y' \\in 1..x' /\\ Sum' = Sum + 3")),
      ElementsAre("2,1"));
}

TEST(Steps, ForAllCanFillAndKeepsItsBindingsApart) {
  EXPECT_THAT(steps_of(load(R"(
    Next == \A i \in 1..2 : \E v \in {i} :
              IF i = 1 THEN x' = v \/ x' = -v ELSE y' = v)")),
              ElementsAre("1,2", "-1,2"));
}

TEST(Steps, CompositionPassesThroughAMiddleState) {
  EXPECT_THAT(steps_of(load(R"(Next == (x' = x + 1 /\ y' = y) \cdot (y' = x + 5 /\ UNCHANGED x))")),
              ElementsAre("1,6"));
}

TEST(Steps, EnabledAppliesBeforeAnInstancesSubstitutions) {
  const std::string inner = R"(EXTENDS Naturals
    VARIABLES a, b
    Can(Test(_)) == ENABLED (a' = 1 /\ b' = 2 /\ Test(a'))
    Differ == Can(LAMBDA v : v = 1))";
  const Model model = load(R"(
    Swapped == INSTANCE Inner WITH a <- y, b <- x
    Merged == INSTANCE Inner WITH a <- x, b <- x
    Mapped == INSTANCE Inner WITH a <- x + y, b <- 7
    Next == UNCHANGED <<x, y>>)",
                           {{"Inner", inner}});
  EXPECT_EQ(
      to_string(Evaluator(model).evaluate(
          "<<Swapped!Differ, Merged!Differ, Mapped!Differ, ENABLED (x' = 1 /\\ x' = 2)>>", kZeros)),
      "<<TRUE, TRUE, TRUE, FALSE>>");
}

TEST(Steps, APathHasEveryPrimedOperatorWithItsArguments) {
  const Model model = load(R"(
    Net == INSTANCE Inner WITH wire <- y
    Guard(n) == n > 0
    Set(n) == Guard(n) /\ x' = n
    Moved == x' # x
    Both(first, n) == first /\ Net!Send(n + 1) /\ Moved
    Next == \E n \in 0..1 : Both(Set(n), n))",
                           {{"Inner", "VARIABLE wire\nSend(m) == wire' = m"}});
  EXPECT_THAT(steps_of(model, true), ElementsAre("1,2 Next Both:?:1 Set:1 Net!Send:2 Moved"));
  EXPECT_EQ(model.find_actions("Send"), model.find_actions("Net!Send"));
  EXPECT_THAT(model.find_actions("Guard"), IsEmpty());
  EXPECT_THAT(model.find_operator("Set")->variables, ElementsAre(0));
}

TEST(Steps, AFalseGuardIsReportedWithItsPath) {
  const Model model = load(R"(
    Take(n) == x = 0 /\ y > n /\ UNCHANGED <<x, y>>
    Idle == \E m \in {} : UNCHANGED <<x, y>>
    Next == Take(3) \/ Idle)");
  std::vector<std::string> guards;
  StepCallbacks callbacks{[](StateView, const ActionPath&) { return true; }};
  callbacks.false_guard = [&](const FalseGuard& guard) {
    guards.push_back(std::string(guard.span.text().substr(0, 5)) +
                     describe_path(model, guard.path) + " after " + std::to_string(guard.progress));
  };
  Evaluator(model).successors(kZeros, callbacks);
  EXPECT_THAT(guards,
              UnorderedElementsAre("y > n Next Take:3 after 1", "\\E m  Next Idle after 0"));
}

TEST(Steps, AMissingOrEarlyVariableIsNamed) {
  const std::string start = "VARIABLES x, y\nInit == x = 0 /\\ y = 0\n";
  EXPECT_THAT(check(start + "Bump == x' = 1\nNext == Bump").message,
              HasSubstr("a step through Next, Bump gives no value to y'"));
  EXPECT_THAT(check(start + "Next == x' = y' /\\ y' = 1").message,
              HasSubstr("y' is read before it has a value"));
  EXPECT_THAT(check("VARIABLES x, y\nInit == x = 0\nNext == FALSE").message,
              HasSubstr("an initial state gives no value to y"));
}

TEST(Steps, JsonKeepsWideIntegersAndAConfinedModelReadsNothing) {
  const Folder folder("EXTENDS Json, IOUtils");
  const std::string file = folder.path() / "data.json";
  std::ofstream(file) << "{\"n\": [4294967297]}";
  const auto value = [&](const std::string& text, bool confined) {
    LoadOptions options;
    options.confined = confined;
    const Model model = folder.load("", options);
    try {
      return to_string(Evaluator(model).evaluate(text));
    } catch (const ModelError& error) {
      return std::string(error.what());
    }
  };
  const std::string read = "JsonDeserialize(\"" + file + "\")";
  EXPECT_EQ(value(read, false), "[n |-> <<4294967297>>]");
  EXPECT_THAT(value(read, true), HasSubstr("may not read a file"));
  EXPECT_THAT(value("IOEnv", true), HasSubstr("may not read the environment"));
  EXPECT_THAT(value("JsonSerialize(\"" + file + "\", 1)", true), HasSubstr("may not write a file"));
  EXPECT_THAT(value("IOExec(<<\"true\">>)", false), HasSubstr("needs --allow-exec"));
  std::ofstream(file) << "[1.5]";
  EXPECT_THAT(value(read, false),
              AllOf(HasSubstr("data.json"), HasSubstr("1.5 is not a 64-bit integer")));
}

}  // namespace
}  // namespace assay::checker::specs
