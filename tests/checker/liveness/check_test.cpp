#include <gmock/gmock.h>

#include "tests/checker/liveness/checked.hpp"

namespace assay::checker::liveness {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// Counts from 0 to 3 and stops.
std::string counter(const std::string& fairness, const std::string& property) {
  return "Next == x < 3 /\\ x' = x + 1\nSpec == x = 0 /\\ [][Next]_x /\\ " + fairness +
         "\nProp == " + property;
}

/// Flips between 0 and 1, and may leave from 1 for 2.
std::string flipper(const std::string& fairness, const std::string& property = "<>(x = 2)") {
  return R"(
    Flip == x < 2 /\ x' = 1 - x
    Leave == x = 1 /\ x' = 2
    Spec == x = 0 /\ [][Flip \/ Leave]_x /\ )" +
         fairness + "\nProp == " + property;
}

TEST(Liveness, WithoutFairnessABehaviourMayStutterAtOnce) {
  const Checked result(counter("TRUE", "<>(x = 3)"));

  EXPECT_EQ(result.verdict, Verdict::Temporal);
  EXPECT_EQ(result.violated, "Prop");
  EXPECT_THAT(result.xs(), ElementsAre(0));
  EXPECT_EQ(result.trace.lasso_start, 0);
}

TEST(Liveness, WeakFairnessForcesProgress) {
  const Checked result(counter("WF_x(Next)", "<>[](x = 3) /\\ (x = 1 ~> x = 2)"));

  EXPECT_EQ(result.verdict, Verdict::Ok);
  EXPECT_EQ(result.distinct, 4);
}

TEST(Liveness, StutteringIsFairWhereNothingIsEnabled) {
  const Checked result(counter("WF_x(Next)", "x = 2 ~> x = 1"));

  EXPECT_THAT(result.xs(), ElementsAre(0, 1, 2, 3));
  EXPECT_EQ(result.trace.lasso_start, 3);
  EXPECT_EQ(result.trace.steps.at(1).action.name, "Next");
}

TEST(Liveness, OnlyStrongFairnessForcesAnActionThatComesAndGoes) {
  const Checked weak(flipper("WF_x(Flip) /\\ WF_x(Leave)"));

  EXPECT_THAT(weak.xs(), ElementsAre(0, 1));
  EXPECT_EQ(weak.trace.lasso_start, 0);
  EXPECT_EQ(Checked(flipper("WF_x(Flip) /\\ SF_x(Leave)")).verdict, Verdict::Ok);
}

TEST(Liveness, AnUnfairComponentMayHoldAFairCycle) {
  const Checked result(R"(
    Move == x < 3 /\ x' \in {x - 1, x + 1} \cap 0..2
    Leave == x = 0 /\ x' = 3
    Spec == x = 0 /\ [][Move \/ Leave]_x /\ WF_x(Move) /\ SF_x(Leave)
    Prop == <>(x = 3))");

  EXPECT_THAT(result.xs(), ElementsAre(0, 1, 2));
  EXPECT_EQ(result.trace.lasso_start, 1);
}

TEST(Liveness, ManyStrongFairnessConditionsAreNotMultipliedOut) {
  const Checked result(R"(
    Go(i) == x = 0 /\ x' = i
    Back == x > 0 /\ x' = 0
    Spec == /\ x = 0 /\ [][Back \/ \E i \in 1..100 : Go(i)]_x
            /\ WF_x(Back) /\ \A i \in 1..100 : SF_x(Go(i))
    Prop == \A i \in {1, 100} : []<>(x = i))");

  EXPECT_EQ(result.verdict, Verdict::Ok);
}

TEST(Liveness, AnyTemporalConjunctOfTheSpecificationIsAssumed) {
  EXPECT_EQ(Checked(flipper("<>(x = 1) /\\ (x = 1 ~> x = 2)")).verdict, Verdict::Ok);
  EXPECT_EQ(Checked(flipper("(x = 1 ~> x = 2)")).verdict, Verdict::Temporal);
}

TEST(Liveness, PropertiesMaySpeakOfSteps) {
  EXPECT_EQ(Checked(flipper("WF_x(Flip)", "<>[][Flip]_x")).verdict, Verdict::Ok);
  EXPECT_THAT(Checked(flipper("WF_x(Flip)", "[]<><<Flip>>_x")).xs(), ElementsAre(0, 1, 2));
}

TEST(Liveness, ALassoKeepsTheStutteringThatAPropertySees) {
  const std::string settles = "LET Settles(A) == <>[]A IN Settles(x' # x)";

  EXPECT_THAT(Checked(flipper("WF_x(Flip) /\\ [](x < 2)", settles)).xs(), ElementsAre(0, 0, 1));
}

TEST(Liveness, RunningOutOfMemoryPassesNothing) {
  SearchOptions options;
  options.max_memory = 8 << 20;
  const Checked result("Spec == x = 0 /\\ [][x' = x + 1]_x\nProp == <>(x = 0)", "", options);

  EXPECT_EQ(result.verdict, Verdict::Incomplete);
  EXPECT_EQ(result.cut, Cut::Memory);
}

TEST(Liveness, RefinementIncludesTheFairnessOfTheInstance) {
  const auto clock = [](const std::string& fairness) {
    return R"(
      ---- MODULE Abstract ----
      VARIABLE h
      Tick == h' = 1 - h
      Clock == h = 0 /\ [][Tick]_h /\ WF_h(Tick)
      ====
      H == INSTANCE Abstract WITH h <- x
      Prop == H!Clock
      Next == x' = (x + 1) % 2
      Spec == x = 0 /\ [][Next]_x /\ )" +
           fairness;
  };

  EXPECT_EQ(Checked(clock("WF_x(Next)")).verdict, Verdict::Ok);
  EXPECT_EQ(Checked(clock("WF_x(x # 1 /\\ Next)")).verdict, Verdict::Temporal);
}

TEST(Liveness, AStepOutOfBoundsIsStillEnabled) {
  const std::string bound = "\nSmall == x < 2";

  EXPECT_EQ(Checked(counter("WF_x(Next)", "<>(x = 9)") + bound, "CONSTRAINT Small").verdict,
            Verdict::Ok);
}

TEST(Liveness, AStepOverBudgetDoesNotMakeStutteringFair) {
  SearchOptions options;
  options.budgets = {{"Next", 1}};

  EXPECT_EQ(Checked(counter("WF_x(Next)", "<>(x = 3)"), "", options).verdict, Verdict::Ok);
}

TEST(Liveness, ASearchCutShortFindsOnlyRealViolationsAndPassesNothing) {
  SearchOptions shallow;
  shallow.max_depth = 2;
  SearchOptions small;
  small.max_states = 2;

  for (const SearchOptions& options : {shallow, small}) {
    EXPECT_EQ(Checked(counter("WF_x(Next)", "<>(x = 3)"), "", options).verdict,
              Verdict::Incomplete);
    EXPECT_THAT(Checked(counter("WF_x(x = 0 /\\ Next)", "<>(x = 3)"), "", options).xs(),
                ElementsAre(0, 1));
  }
}

TEST(Liveness, AStopOrASimulationPassesNothing) {
  const std::atomic<bool> stop = true;
  SearchOptions stopped;
  stopped.stop = &stop;
  SearchOptions simulated;
  simulated.simulation = {.behaviours = 3};

  for (const SearchOptions& options : {stopped, simulated}) {
    EXPECT_EQ(Checked(counter("WF_x(Next)", "<>(x = 3)"), "", options).verdict,
              Verdict::Incomplete);
  }
}

TEST(Liveness, AnEndlessModelShowsItsViolation) {
  const std::string endless = "Spec == x = 0 /\\ [][x' = x + 1]_x\nProp == ";
  const Checked safety(endless + "[](x = 1 => [](x < 3))");

  EXPECT_THAT(safety.xs(), ElementsAre(0, 1, 2, 3));
  EXPECT_EQ(safety.distinct, 5);
  EXPECT_THAT(Checked(endless + "<>(x < 0)").xs(), ElementsAre(0));
}

TEST(Liveness, ABadPrefixOutranksADeadlockInItsLastState) {
  SearchOptions options;
  options.check_deadlock = true;

  EXPECT_EQ(Checked(counter("TRUE", "[](x = 1 => [](x < 3))"), "", options).verdict,
            Verdict::Temporal);
  EXPECT_EQ(Checked(counter("TRUE", "[](x = 1 => [](x < 4))"), "", options).verdict,
            Verdict::Deadlock);
}

TEST(Liveness, TheQueueIsReadWhenAStateIsExpanded) {
  const auto reaches = [](const std::string& end) {
    return Checked(
        counter("TRUE", "[](x < " + end + " => [](TLCGet(\"queue\") = 1 \\/ x >= " + end + "))"));
  };

  EXPECT_EQ(reaches("3").verdict, Verdict::Ok);
  EXPECT_THAT(reaches("4").xs(), ElementsAre(0, 1, 2, 3));
}

TEST(Liveness, AnErrorInAPropertyIsAnErrorEvenWhereItsValueIsNotNeeded) {
  const Checked result(counter("WF_x(Next)", "<>(6 \\div (2 - x) = 3)"));

  EXPECT_EQ(result.verdict, Verdict::Error);
  EXPECT_THAT(result.xs(), ElementsAre(0, 1, 2));
}

TEST(Liveness, SymmetryDoesNotHideAViolation) {
  const Checked result(R"(
    CONSTANT Nodes
    Next == x' \in Nodes \ {x}
    Spec == x \in Nodes /\ [][Next]_x /\ WF_x(Next)
    Prop == \A n \in Nodes : []<>(x = n)
    Swaps == Permutations(Nodes))",
                       "CONSTANT Nodes = {a, b, c} SYMMETRY Swaps");

  EXPECT_EQ(result.verdict, Verdict::Temporal);
  EXPECT_EQ(result.trace.steps.size(), 2);
  EXPECT_THAT(result.message, HasSubstr("SYMMETRY was not applied"));
}

TEST(Liveness, UnderAViewALassoClosesInTheView) {
  const auto modulo = [](const std::string& size) {
    return Checked(R"(
      Spec == x = 0 /\ [][x' = x + 1]_x /\ WF_x(x' = x + 1)
      Prop == <>(x < 0)
      View == x % )" + size,
                   "VIEW View");
  };

  EXPECT_THAT(modulo("3").xs(), ElementsAre(0, 1, 2));
  EXPECT_THAT(modulo("1").xs(), ElementsAre(0, 1));
  EXPECT_EQ(modulo("1").trace.lasso_start, 0);
}

TEST(Liveness, ALassoThatOnlyAViewMakesIsNotReported) {
  const Checked result(R"(
    Next == x' \in (CASE x = 0 -> {1, 2} [] x = 2 -> {3} [] x = 1 -> {4} [] OTHER -> {})
    Spec == x = 0 /\ [][Next]_x /\ WF_x(Next)
    Prop == [](x = 2 => [](x # 4))
    View == IF x = 3 THEN 1 ELSE x)",
                       "VIEW View");

  EXPECT_EQ(result.verdict, Verdict::Error);
  EXPECT_THAT(result.message, HasSubstr("the VIEW merges states"));
}

TEST(Liveness, KeepingGoingReportsEachProperty) {
  SearchOptions options;
  options.keep_going = true;
  const Checked result(counter("TRUE", "<>(x = 1)") + "\nLater == <>(x = 2)\nInv == x < 3",
                       "PROPERTY Later INVARIANT Inv", options);

  EXPECT_EQ(result.violated, "Inv");
  ASSERT_EQ(result.further.size(), 2);
  EXPECT_EQ(result.further[0].violated, "Prop");
  EXPECT_EQ(result.further[1].violated, "Later");
}

TEST(Liveness, AViolationOutranksThePostcondition) {
  const std::string after = "\nAfter == FALSE";

  EXPECT_EQ(Checked(counter("TRUE", "<>(x = 3)") + after, "POSTCONDITION After").verdict,
            Verdict::Temporal);
  EXPECT_EQ(Checked(counter("WF_x(Next)", "<>(x = 3)") + after, "POSTCONDITION After").verdict,
            Verdict::Postcondition);
}

TEST(Liveness, AFormulaTooLargeIsRefused) {
  const Checked result(counter("\\A i \\in 1..70 : x = i ~> x = 0", "<>(x = 3)"));

  EXPECT_EQ(result.verdict, Verdict::Error);
  EXPECT_THAT(result.message, HasSubstr("too large to check"));
}

}  // namespace
}  // namespace assay::checker::liveness
