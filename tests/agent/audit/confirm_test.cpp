#include <gmock/gmock.h>

#include <csignal>

#include "agent/audit/confirm/experiment.hpp"
#include "agent/audit/confirm/order.hpp"
#include "agent/audit/confirm/witness.hpp"

namespace assay::agent {
namespace {

using testing::HasSubstr;
using End = workspace::Outcome::End;

Trial ended(End end, int code, const std::string& output = "", const std::string& pauses = "") {
  return {{end, code, output, {}}, "", pauses};
}

TEST(Fisher, MatchesTheHypergeometricTail) {
  EXPECT_DOUBLE_EQ(fisher_p(7, 7), 2.0 / 3432);
  EXPECT_DOUBLE_EQ(fisher_p(5, 10), 2.0 * 252 / 15504);
  EXPECT_DOUBLE_EQ(fisher_p(0, 10), 1.0);
}

TEST(Failure, AnAssertionNeedsItsTextAndABadStatus) {
  const Failure failure{Failure::Kind::Assertion, "overdrawn"};
  EXPECT_TRUE(fails_as(ended(End::Exited, 1, "it is overdrawn"), failure));
  EXPECT_TRUE(fails_as(ended(End::Signalled, SIGABRT, "overdrawn"), failure));
  EXPECT_FALSE(fails_as(ended(End::Exited, 0, "overdrawn"), failure));
  EXPECT_FALSE(fails_as(ended(End::Exited, 1, "no such module"), failure));
  EXPECT_FALSE(fails_as(ended(End::Exited, 127, "overdrawn: not found"), failure));
  EXPECT_FALSE(fails_as(ended(End::TimedOut, 0, "overdrawn"), failure));
}

TEST(Failure, ACrashIsNotAKillOrAPlainExit) {
  const Failure failure{Failure::Kind::Crash, ""};
  EXPECT_TRUE(fails_as(ended(End::Signalled, SIGSEGV), failure));
  EXPECT_FALSE(fails_as(ended(End::Signalled, SIGKILL), failure));
  EXPECT_FALSE(fails_as(ended(End::Exited, 1), failure));
}

TEST(Failure, AHangCountsOnlyOnceEveryPauseIsReleased) {
  const Failure failure{Failure::Kind::Hang, ""};
  EXPECT_TRUE(fails_as(ended(End::TimedOut, 0, "", "waiting\nresumed\n"), failure));
  EXPECT_FALSE(fails_as(ended(End::TimedOut, 0, "", "waiting\nresumed\nwaiting\n"), failure));
  EXPECT_FALSE(fails_as(ended(End::Flooded, 0), failure));
}

TEST(Order, TurnsFollowTheProbedStepsAndTheirThreads) {
  probes::Site take;
  take.action = "Take";
  take.args = {{"t", "$thread"}};
  const auto step = [](const workspace::ActionCall& call) {
    return workspace::CounterexampleStep{call, {call}, {}};
  };
  const workspace::Counterexample counterexample{
      "",
      {step({"Init", {}}), step({"Take", {{"n", "1"}, {"t", "t2"}}}), step({"Freeze", {}}),
       step({"Take", {{"t", "\"main\""}}})}};

  const auto turns = turns_of(counterexample, {take});

  ASSERT_EQ(turns.size(), 2);
  EXPECT_EQ(turns[0].thread, "t2");
  EXPECT_EQ(turns[1].thread, "main");
  EXPECT_THAT(describe_stall("done 0\nstalled 1\n", turns), HasSubstr("main then completed Take"));
}

/// Judges traces of a counter that goes 0, 1, 2, 1, 2... and may finish from 2.
class Witness : public testing::Test {
 protected:
  Witness() {
    sheet_.module = folder_.path() / "Spin.tla";
    workspace::write_file(sheet_.module, R"(---- MODULE Spin ----
      EXTENDS Naturals
      VARIABLE x
      Init == x = 0
      Up == x < 2 /\ x' = x + 1
      Down == x = 2 /\ x' = 1
      Finish == x = 2 /\ x' = 3
      Next == Up \/ Down \/ Finish
      Small == x < 3
      Done == x = 3
      ====)");
  }

  bool holds(const Claim& claim, const std::vector<std::string>& actions) {
    std::string text;
    for (const std::string& action : actions) {
      text += R"({"action":")" + action + "\"}\n";
    }
    return judge_trace(sheet_, claim, trace::parse_trace("test", text)).held;
  }

  static Claim claim(const std::string& name, Property::Kind kind) {
    Claim claim;
    claim.property.name = claim.property.goal = name;
    claim.property.kind = kind;
    return claim;
  }

  workspace::ScratchFolder folder_;
  ModelSheet sheet_;
};

TEST_F(Witness, OnlyACrashMayStopJustShortOfTheViolation) {
  Claim small = claim("Small", Property::Kind::Invariant);
  EXPECT_TRUE(holds(small, {"Up", "Up", "Finish"}));
  EXPECT_FALSE(holds(small, {"Up", "Up"}));
  small.crashed = true;
  EXPECT_TRUE(holds(small, {"Up", "Up"}));
  EXPECT_FALSE(holds(small, {"Up"}));
}

TEST_F(Witness, AGoalMustBeOutOfReachWithTheEnvironmentOff) {
  const Claim done = claim("Done", Property::Kind::Goal);
  EXPECT_FALSE(holds(done, {"Up"}));
  sheet_.environment = {"Finish"};
  EXPECT_TRUE(holds(done, {"Up"}));
  EXPECT_FALSE(holds(done, {"Up", "Up", "Finish"}));
  EXPECT_FALSE(holds(done, {"Down"}));
}

TEST_F(Witness, ALivelockMustGoRoundItsLoopTwice) {
  Claim done = claim("Done", Property::Kind::Liveness);
  done.loop = {"Up", "Down"};
  EXPECT_TRUE(holds(done, {"Up", "Up", "Down", "Up", "Down", "Up"}));
  EXPECT_FALSE(holds(done, {"Up", "Up", "Down", "Up"}));
}

}  // namespace
}  // namespace assay::agent
