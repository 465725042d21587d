#include "tests/checker/specs.hpp"

namespace assay::checker::specs {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const std::string kCounter = R"(
  VARIABLE x
  Init == x = 0
  Add(n) == x < 4 /\ x' = x + n
  Never == x > 9 /\ x' = 0
  Next == (\E n \in 1..2 : Add(n)) \/ Never
  Small == x < 2
  NotThree == x # 3
  Short == x' < x + 2
  Slow == [][Short]_x
)";
const std::string kGoesOn = "CHECK_DEADLOCK FALSE ";

/// 90,000 states, in levels of up to 300.
const std::string kGrid = R"(
  VARIABLES x, y
  Init == x = <<0, "a">> /\ y = [n |-> {0}]
  Right == x[1] < 299 /\ x' = [x EXCEPT ![1] = @ + 1] /\ UNCHANGED y
  Down == \E n \in y.n : n > -299 /\ y' = [n |-> {n - 1}] /\ UNCHANGED x
  Next == Right \/ Down
  Far == x[1] < 290 \/ y.n # {-295}
)";

TEST(Search, CountsAsTlcDoes) {
  const Searched result = check(kCounter, kGoesOn);
  EXPECT_EQ(result.verdict, Verdict::Ok);
  EXPECT_EQ(std::tuple(result.distinct, result.generated, result.depth), std::tuple(6, 9, 4));
  EXPECT_THAT(result.never_fired, ElementsAre("Never"));
}

TEST(Search, CounterexamplesAreShortestAndLabelled) {
  const Searched result = check(kCounter, "INVARIANT NotThree");
  EXPECT_EQ(std::tuple(result.verdict, result.violated, result.exit_status()),
            std::tuple(Verdict::Invariant, "NotThree", 12));
  EXPECT_THAT(result.labels(), ElementsAre("Init", "Add n=1", "Add n=2"));
  EXPECT_THAT(check(kCounter).values_of("x"), ElementsAre("0", "2", "4"));
  EXPECT_EQ(check(kCounter).verdict, Verdict::Deadlock);
  EXPECT_EQ(check(kCounter, "PROPERTY Slow").verdict, Verdict::Action);
  EXPECT_EQ(check(kCounter + "One == x = 1", "PROPERTY One").verdict, Verdict::Temporal);
}

TEST(Search, StateOutsideConstraintIsCheckedButNotKept) {
  EXPECT_THAT(check(kCounter, "CONSTRAINT Small INVARIANT NotThree").values_of("x"),
              ElementsAre("0", "1", "3"));
  const Searched result = check(kCounter, "CONSTRAINT Small");
  EXPECT_EQ(std::tuple(result.verdict, result.distinct, result.pruned_by_constraints),
            std::tuple(Verdict::Ok, 2, 3));
  EXPECT_EQ(check(kCounter, kGoesOn + "ACTION_CONSTRAINT Short").distinct, 5);
}

TEST(Search, NothingPassesEmptily) {
  EXPECT_THAT(check("VARIABLE x\nInit == x \\in {}\nNext == x' = x").message,
              HasSubstr("no state satisfies"));
  EXPECT_EQ(check(kCounter + "Big == x > 0", "CONSTRAINT Big").verdict, Verdict::Error);
  EXPECT_EQ(check(kCounter + "ASSUME 1 > 2").verdict, Verdict::Assumption);
  EXPECT_EQ(
      check(kCounter + "Post == TLCGet(\"distinct\") = 7", kGoesOn + "POSTCONDITION Post").verdict,
      Verdict::Postcondition);
  EXPECT_EQ(
      check(kCounter + "Post == TLCGet(\"distinct\") = 6", kGoesOn + "POSTCONDITION Post").verdict,
      Verdict::Ok);
}

TEST(Search, AnErrorComesWithTheBehaviourSoFar) {
  const Searched result = check(kCounter + "Inv == 6 \\div (3 - x) > 0", "INVARIANT Inv");
  EXPECT_EQ(result.exit_status(), 75);
  EXPECT_THAT(result.values_of("x"), ElementsAre("0", "1", "3"));
  EXPECT_EQ(check(kCounter + "Inv == Assert(Small, \"big\")", "INVARIANT Inv").verdict,
            Verdict::Assert);
}

TEST(Search, LimitsMakeItIncomplete) {
  const auto cut = [](auto set) {
    SearchOptions options;
    set(options);
    const Searched result =
        check("VARIABLE x\nInit == x = {0}\nNext == \\E n \\in x : x' = {n + 1}", "", options);
    EXPECT_EQ(result.verdict, Verdict::Incomplete);
    return std::pair(result.cut, result.distinct);
  };
  const std::atomic<bool> stop = true;
  EXPECT_EQ(cut([](auto& o) { o.max_depth = 5; }), std::pair(Cut::Depth, std::uint64_t{5}));
  EXPECT_EQ(cut([](auto& o) { o.max_states = 7; }), std::pair(Cut::States, std::uint64_t{7}));
  EXPECT_EQ(cut([](auto& o) { o.max_memory = 1 << 20; }).first, Cut::Memory);
  EXPECT_EQ(cut([](auto& o) { o.time_limit = std::chrono::milliseconds(1); }).first, Cut::Time);
  EXPECT_EQ(cut([&](auto& o) { o.stop = &stop; }).first, Cut::Stopped);
}

TEST(Search, KeepsGoingToTheFirstViolationOfEachProperty) {
  SearchOptions options;
  options.keep_going = true;
  const Searched result = check(kCounter, kGoesOn + "INVARIANTS NotThree Small", options);
  EXPECT_EQ(std::tuple(result.violated, result.distinct), std::tuple("Small", 6));
  ASSERT_EQ(result.further.size(), 1);
  EXPECT_EQ(result.further[0].violated, "NotThree");
}

TEST(Search, SymmetryAndViewMergeStates) {
  const std::string body = R"(
    CONSTANT P
    VARIABLES edges, steps
    Init == edges = {} /\ steps = 0
    Next == \E e \in P \X P : edges' = edges \cup {e} /\ steps' = IF steps = 0 THEN 0 ELSE 1
    Perms == Permutations(P)
    Size == Cardinality(edges)
  )";
  const std::string config = "CONSTANT P = {a, b, c} ";
  EXPECT_EQ(check(body, config).distinct, 512);
  EXPECT_EQ(check(body, config + "SYMMETRY Perms").distinct,
            104);  // Relations on 3 unnamed points.
  EXPECT_EQ(check(body, config + "VIEW Size").distinct, 10);
  EXPECT_EQ(check(body + "Shown == <<steps>>", config + "VIEW Shown").distinct, 1);
}

const std::string kFaults = R"(
  VARIABLES done, lost
  Init == done = FALSE /\ lost = FALSE
  Lose == lost' = TRUE
  Crash == ~done /\ Lose /\ UNCHANGED done
  Resend == lost /\ lost' = FALSE /\ UNCHANGED done
  Finish == ~lost /\ done' = TRUE /\ UNCHANGED lost
  Next == Crash \/ Resend \/ Finish
  Done == done
)";

TEST(Search, BudgetsArePartOfTheStateButCauseNoDeadlock) {
  SearchOptions options;
  options.budgets = {{"Lose", 2}};
  EXPECT_EQ(check(kFaults, "", options).distinct, 8);
  options.budgets = {{"Lose", 1}, {"Resend", 0}};
  options.count_actions = true;
  const Searched result = check(kFaults, "", options);
  EXPECT_EQ(std::tuple(result.verdict, result.distinct, result.pruned_by_budgets),
            std::tuple(Verdict::Ok, 3, 2));
  EXPECT_EQ(result.action_counts[result.model.find_actions("Lose").at(0)], 1);
  EXPECT_EQ(result.action_counts[result.model.find_actions("Finish").at(0)], 2);
  options.budgets = {{"Done", 1}};
  EXPECT_THAT(check(kFaults, "", options).message, HasSubstr("Done is not an action"));
}

TEST(Search, AGoalIsViolatedWhereOnlyTheEnvironmentCanMove) {
  SearchOptions options;
  options.goals = {{"Done", {"Crash"}}};
  options.budgets = {{"Resend", 0}};
  EXPECT_EQ(check(kFaults, "", options).verdict, Verdict::Ok);
  options.goals = {{"Done", {"Resend"}}};
  const Searched result = check(kFaults, "", options);
  EXPECT_EQ(std::tuple(result.verdict, result.violated), std::tuple(Verdict::Deadlock, "Done"));
  EXPECT_THAT(result.labels(), ElementsAre("Init", "Crash"));
}

TEST(Search, ASimulationDependsOnlyOnItsSeed) {
  const auto walk = [](std::uint64_t seed, unsigned workers) {
    SearchOptions options;
    options.workers = workers;
    options.simulation = {seed, 500, 100};
    return check(kGrid + "Near == x[1] < 60", "INVARIANT Near", options).values_of("y");
  };
  EXPECT_GT(walk(1, 1).size(), 60);
  EXPECT_EQ(walk(1, 1), walk(1, 3));
  EXPECT_NE(walk(1, 1), walk(2, 1));
  SearchOptions options;
  options.simulation = {1, 10, 5};
  EXPECT_EQ(check(kCounter, kGoesOn, options).verdict, Verdict::Incomplete);
}

auto summary(const Searched& result) {
  return std::tuple(result.verdict, result.distinct, result.generated, result.depth,
                    result.labels());
}

TEST(Search, WorkersAndSpillingChangeNothing) {
  const auto expected = summary(check(kGrid, "INVARIANT Far"));
  EXPECT_EQ(std::get<0>(expected), Verdict::Invariant);
  SearchOptions options;
  options.workers = 3;
  EXPECT_EQ(summary(check(kGrid, "INVARIANT Far", options)), expected);
  options.max_memory = 2 << 20;  // Less than its fingerprints and links take.
  EXPECT_EQ(summary(check(kGrid, "INVARIANT Far", options)), expected);
}

TEST(Search, ResumesFromACheckpointOfTheSameSearchOnly) {
  const Folder folder(kGrid);
  const auto run = [&](const std::string& config, const SearchOptions& options) {
    return Searched(folder.load("INIT Init NEXT Next " + config), options);
  };
  SearchOptions options;
  options.checkpoint = folder.path() / "saved";
  options.checkpoint_interval = {};
  options.max_states = 200;
  EXPECT_EQ(run("INVARIANT Far", options).verdict, Verdict::Incomplete);
  options.max_states = 1;
  options.checkpoint_interval = std::chrono::hours(1);
  EXPECT_GT(run("INVARIANT Far", options).distinct, 150);
  options.max_states = 0;
  EXPECT_EQ(summary(run("INVARIANT Far", options)), summary(run("INVARIANT Far", {})));
  EXPECT_THAT(run("", options).message, HasSubstr("is of another model"));
  std::filesystem::resize_file(options.checkpoint, 800);
  EXPECT_THAT(run("INVARIANT Far", options).message, HasSubstr("is damaged"));
}

TEST(Search, WhatReadsTheRunIsNeverRemembered) {
  const Searched result = check(kCounter + "Shallow == TLCGet(\"level\") < 3", "INVARIANT Shallow");
  EXPECT_THAT(result.values_of("x"), ElementsAre("0", "1", "3"));
}

TEST(Search, AProfileCountsWhatWasEvaluated) {
  SearchOptions options;
  options.profile = true;
  const Searched result = check(kGrid, kGoesOn, options);
  ASSERT_EQ(result.costs.size(), 2);
  for (const Cost& cost : result.costs) {
    EXPECT_EQ(cost.evaluations, 300) << cost.name;
  }
  EXPECT_GT(result.hot_expressions.at(0).span.line(), 0);
}

}  // namespace
}  // namespace assay::checker::specs
