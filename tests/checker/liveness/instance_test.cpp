#include "tests/checker/liveness/checked.hpp"

namespace assay::checker::liveness {
namespace {

/// A counter modulo 4 that should refine a fair clock of one bit.
Verdict refines(const std::string& mapping, const std::string& fairness) {
  return Checked(R"(
      ---- MODULE Abstract ----
      VARIABLES h, spare
      Tick == h' = 1 - h /\ UNCHANGED spare
      Clock == h = 0 /\ [][Tick]_h /\ WF_<<h, spare>>(Tick)
      ====
      H == INSTANCE Abstract WITH spare <- x * 0, h <- )" +
                 mapping + R"(
      Prop == H!Clock
      Next == x' = (x + 1) % 4
      Spec == x = 0 /\ [][Next]_x /\ )" +
                 fairness)
      .verdict;
}

TEST(Liveness, AnInstanceIsEnabledInTermsOfItsOwnVariables) {
  EXPECT_EQ(refines("x \\div 2", "WF_x(Next)"), Verdict::Ok);
  EXPECT_EQ(refines("x \\div 2", "WF_x(x # 1 /\\ Next)"), Verdict::Temporal);
  EXPECT_EQ(refines("0", "WF_x(Next)"), Verdict::Temporal);
}

TEST(Liveness, AConstraintReadsTheLevelOfTheNewState) {
  const Checked result(R"(
    Spec == x = 0 /\ [][x' = x + 1]_x
    Prop == <>(x = 0)
    Shallow == TLCGet("level") < 4)",
                       "CONSTRAINT Shallow");

  EXPECT_EQ(result.distinct, 3);
}

}  // namespace
}  // namespace assay::checker::liveness
