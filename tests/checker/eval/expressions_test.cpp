#include "tests/checker/specs.hpp"

namespace assay::checker::specs {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using Cases = std::vector<std::pair<const char*, const char*>>;

void expect_values(const Cases& cases, const std::string& definitions = "",
                   const std::string& config = "") {
  for (const auto& [expression, value] : cases) {
    EXPECT_EQ(value_of(expression, definitions, config), value) << expression;
  }
}

void expect_errors(const Cases& cases) {
  for (const auto& [expression, cause] : cases) {
    EXPECT_THAT(value_of(expression), AllOf(HasSubstr("error: "), HasSubstr(cause))) << expression;
  }
}

TEST(Expressions, IntegersHave64BitsAndRoundDown) {
  expect_values({{"2147483647 + 1", "2147483648"},
                 {"2^62 + (2^62 - 1)", "9223372036854775807"},
                 {R"(<<(-7) \div 2, (-7) % 2>>)", "<<-4, 1>>"},
                 {"(9223372036854775807 - 1)..9223372036854775807",
                  "{9223372036854775806, 9223372036854775807}"}});
  expect_errors({{"9223372036854775807 + 1", "overflows 64 bits"},
                 {"3037000500 * 3037000500", "overflows 64 bits"},
                 {"2^63", "overflows 64 bits"},
                 {R"(1 \div 0)", "divides by zero"},
                 {"1 % 0", "modulus"},
                 {"0^0", "undefined"}});
}

TEST(Expressions, ValuesAreEqualHoweverTheyWereBuilt) {
  expect_values({{"<<5>> = (1 :> 5)", "TRUE"},
                 {R"([a |-> 1] = ("a" :> 1))", "TRUE"},
                 {R"([i \in {} |-> 0] = <<>>)", "TRUE"},
                 {"1..3 = {3, 2, 1, 2}", "TRUE"},
                 {"[{1} -> {}] = [{1, 2} -> {}]", "TRUE"},
                 {"[{} -> {1}] = [{} -> Nat]", "TRUE"},
                 {"[{} -> {}]", "{<<>>}"},
                 {"Seq({})", "{<<>>}"},
                 {"SetToBag({1, 2}) (+) SetToBag({2})", "<<1, 2>>"},
                 {"(<<1, 2>> (-) <<1>>)", "(2 :> 2)"}});
}

TEST(Expressions, OnlyModelValuesCompareAcrossKinds) {
  expect_values({{R"(<<Nil = "Nil", Nil = 1, Nil \in Nat, Nil \in Seq(Nat)>>)",
                  "<<FALSE, FALSE, FALSE, FALSE>>"},
                 {"{2, Nil, 1}", "{Nil, 1, 2}"},
                 {R"([a |-> 1] = [b |-> "x"])", "FALSE"}},
                "CONSTANT Nil", "CONSTANT Nil = Nil");
  expect_errors({{R"(1 = "1")", R"(cannot compare the integer 1 with the string "1")"},
                 {R"(<<1>> = <<TRUE>>)", "cannot compare"},
                 {R"("a" \in {1, 2})", "cannot compare"}});
  EXPECT_THAT(value_of("A = B", "CONSTANTS A, B", "CONSTANTS A = x_1 B = y_1"),
              HasSubstr("cannot compare"));
}

TEST(Expressions, ChooseSeesTextsInTheOrderThatTheyWereMet) {
  expect_values(
      {{"First(Nodes)", "zz"}, {"First(Words)", R"("late")"}, {"First({{1, 2}, {3}})", "{3}"}},
      R"(CONSTANT Nodes
                   Words == {"early", "late"}
                   late == 0
                   First(S) == CHOOSE e \in S : TRUE)",
      "CONSTANT Nodes = {zz, n2, n1}");
  expect_errors({{R"(CHOOSE n \in 1..3 : n > 3)", "CHOOSE finds no element of the set {1, 2, 3}"},
                 {"CHOOSE n : n = 1", "needs a set"}});
}

TEST(Expressions, ExceptAppliesItsClausesInOrder) {
  expect_values(
      {{"[<<1, 2>> EXCEPT ![1] = @ + 1, ![1] = @ * 10]", "<<20, 2>>"},
       {"[<<1>> EXCEPT ![2] = 1 \\div 0]", "<<1>>"},
       {"[<< <<1, 2>> >> EXCEPT ![1] = [@ EXCEPT ![2] = @ + 5]]", "<<<<1, 7>>>>"},
       {R"(LET f == [[i \in 1..3 |-> 0] EXCEPT ![2] = 4] IN <<f[2], f, SubSeq(f, 2, 3)>>)",
        "<<4, <<0, 4, 0>>, <<4, 0>>>>"}});
}

TEST(Expressions, SubSeqIsEmptyWhenItsEndPrecedesItsStart) {
  expect_values({{"<<SubSeq(<<1>>, 9, -4), SubSeq(<<>>, 1, 0)>>", "<<<<>>, <<>>>>"},
                 {R"(SubSeq("a\"é" \o "\\", 2, 4))", R"("\"é\\")"}});
  expect_errors({{"SubSeq(<<1>>, 1, 2)", "not within the domain"}, {"Head(<<>>)", "no Head"}});
}

TEST(Expressions, LargeSetsAnswerWithoutBeingListed) {
  expect_values({{R"([i \in 1..40 |-> {i}] \in [1..40 -> SUBSET Positive])", "TRUE"},
                 {R"(<<[a |-> 0]>> \in Seq([a : Positive]))", "FALSE"},
                 {R"({-1, 1} \cap Positive)", "{1}"},
                 {R"(<<1, "a">> \in UNION {{n} \X STRING : n \in 1..2})", "TRUE"},
                 {R"(7 \in <<Nat>>[1])", "TRUE"},
                 {"Cardinality(SUBSET (1..40))", "1099511627776"},
                 {R"(\E s \in SUBSET (1..40) : Cardinality(s) = 2)", "TRUE"},
                 {"IsFiniteSet(Seq({1}))", "FALSE"}},
                R"(Positive == {n \in Nat : n > 0})");
  expect_errors({{R"({n + 1 : n \in Nat})", "cannot enumerate the set Nat"},
                 {R"([s \in SUBSET (1..60) |-> 0])", "too large to enumerate"},
                 {R"(\A n \in 1..(2^50) : n > 0)", "too large to enumerate"}});
}

TEST(Expressions, FunctionsAreComputedOnlyWhereTheyAreApplied) {
  expect_values({{"factorial[10]", "3628800"},
                 {R"([i \in Nat |-> [j \in Nat |-> i * j]][6][7])", "42"},
                 {R"([[i \in Nat |-> i] EXCEPT ![3] = @ + 1][3])", "4"},
                 {R"([f |-> [i \in Int |-> -i]].f[2])", "-2"},
                 {R"([<<a, b>> \in {<<1, 2>>}, c \in {3} |-> a + b + c][<<1, 2>>, 3])", "6"}},
                R"(factorial[n \in Nat] == IF n = 0 THEN 1 ELSE n * factorial[n - 1])");
}

TEST(Expressions, OperatorsTakeOperatorsAndUnusedArguments) {
  expect_values(
      {{"Twice(LAMBDA a, b : a * b, 3)", "9"},
       {"Twice(+, 3)", "6"},
       {R"(Twice(\cup, {1}))", "{1}"},
       {R"(Second(1 \div 0, 2))", "2"},
       {"1 ++ 2", "12"},
       {"Even(11)", "FALSE"},
       {R"({LET Add(m) == m + n IN Twice(LAMBDA a, b : Add(a), 1) : n \in 1..2})", "{2, 3}"},
       {"<<Named!inner(4), Named!1>>", "<<TRUE, {1}>>"}},
      R"(Twice(F(_, _), v) == F(v, v)
                   Second(p, q) == q
                   p ++ q == 10 * p + q
                   RECURSIVE Even(_), Odd(_)
                   Even(k) == k = 0 \/ Odd(k - 1)
                   Odd(k) == k # 0 /\ Even(k - 1)
                   Named == \A k \in {1} : inner(k) :: k > 3)");
}

TEST(Expressions, RunawayRecursionIsAnError) {
  EXPECT_THAT(value_of("Up(0)", "RECURSIVE Up(_)\nUp(n) == 1 + Up(n + 1)"),
              AllOf(HasSubstr("does a recursion never end?"), HasSubstr("in Up")));
  EXPECT_EQ(
      value_of("Down(5000)", "RECURSIVE Down(_)\nDown(n) == IF n = 0 THEN 0 ELSE 1 + Down(n - 1)"),
      "5000");
  EXPECT_THAT(value_of("Nest(3000)",
                       "RECURSIVE Nest(_)\nNest(n) == IF n = 0 THEN <<>> ELSE <<Nest(n - 1)>>"),
              HasSubstr("nests more than 2000 deep"));
}

TEST(Expressions, AnErrorGivesPlaceLineCauseAndCallers) {
  EXPECT_THAT(value_of("Outer(2)", "Inner(r) == r.b\nOuter(n) == Inner([a |-> n])"),
              AllOf(HasSubstr("Spec.tla:3:13: the record [a |-> 2] has no field b"),
                    HasSubstr("Inner(r) == r.b"), HasSubstr("in Inner, used at "),
                    HasSubstr("Spec.tla:4:13\n  in Outer")));
}

}  // namespace
}  // namespace assay::checker::specs
