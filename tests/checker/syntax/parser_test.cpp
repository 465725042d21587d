#include "checker/syntax/parser.hpp"

#include <gmock/gmock.h>

#include "checker/syntax/operators.hpp"

namespace assay::checker {
namespace {

using ast::Kind;
using ast::UnitKind;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

/// The tree in prefix form, such as `(+ a (* b c))`.
std::string shape(const ast::Expr& expr) {
  constexpr std::array kHeads{
      "",        "",       "",       "",      "!",        "@",    "label", "if",
      "case",    "let",    "lambda", "all",   "some",     "all*", "some*", "choose",
      "set",     "filter", "map",    "tuple", "function", "->",   "index", "record",
      "records", "except", "update", "box",   "angle",    "wf",   "sf",    "prove"};
  if (expr.kind == Kind::Number) return std::to_string(expr.number);
  if (expr.kind == Kind::String) return "'" + expr.text + "'";
  std::string text = kHeads.at(static_cast<std::size_t>(expr.kind)) + expr.text;
  if (expr.args.empty()) return text;
  for (const auto& unit : expr.units) text += " " + unit.name.text;
  for (const auto& binder : expr.binders) {
    text += binder.tuple ? " [tuple " : " [";
    for (const auto& name : binder.names) text += name.text + " ";
    text += binder.set.empty() ? "-]" : shape(binder.set[0]) + "]";
  }
  for (const auto& arg : expr.args) text += " " + shape(arg);
  return "(" + text + ")";
}

std::string parsed(const std::string& text) {
  return shape(parse_expression(make_source("e", text)).expr);
}

ast::Module module_of(const std::string& body) {
  return parse_module(make_source("M.tla", "---- MODULE M ----\n" + body + "\n===="));
}

std::vector<std::string> unit_names(const ast::Module& module) {
  std::vector<std::string> names;
  names.reserve(module.units.size());
  for (const auto& unit : module.units) names.push_back(unit.name.text);
  return names;
}

std::string repeated(const std::string& text, int count) {
  std::string all;
  while (count-- > 0) all += text;
  return all;
}

void expect_shapes(const std::vector<std::pair<std::string, std::string>>& cases) {
  for (const auto& [text, expected] : cases) EXPECT_EQ(parsed(text), expected) << text;
}

void expect_refused(const std::string& text, const std::string& cause) {
  EXPECT_THAT([&] { parsed(text); }, ThrowsMessage<SourceError>(HasSubstr(cause)))
      << text.substr(0, 60);
}

TEST(Parser, OperatorsBindByPrecedence) {
  expect_shapes(
      {{"a + b * c ^ 2", "(+ a (* b (^ c 2)))"},
       {"a - b - c + d", "(+ (- (- a b) c) d)"},
       {"-a * b + c", "(+ (-. (* a b)) c)"},
       {"~a = b /\\ c => d", "(=> (/\\ (~ (= a b)) c) d)"},
       {"SUBSET S \\cup DOMAIN f[x]", "(\\cup (SUBSET S) (DOMAIN (index f x)))"},
       {"f[x].a' = r'[1, 2]", "(= (' (index (index f x) 'a')) (index (' r) (tuple 1 2)))"},
       {"A \\X B \\X C", "(\\X A B C)"},
       {"(A \\X B) \\X C", "(\\X (\\X A B) C)"},
       {"1 :> 2 @@ f", "(@@ (:> 1 2) f)"},
       {"[]<>P ~> Q", "(~> ([] (<> P)) Q)"},
       {"1 + IF a THEN b ELSE c + 2", "(+ 1 (if a b (+ c 2)))"}});
}

TEST(Parser, OverlappingPrecedenceRangesConflict) {
  for (const char* text :
       {"a /\\ b \\/ c", "a = b = c", "a % b + c", "a => b => c", "a \\cup b \\cap c", "[]x = 1"}) {
    expect_refused(text, "precedence conflict");
  }
}

TEST(Parser, SynonymsHaveOneName) {
  EXPECT_EQ(parsed("∀ x ∈ ℕ : ¬(x ≤ 1) ∧ ⟨x⟩ ≠ [a ↦ 1]"),
            parsed("\\A x \\in Nat : \\lnot (x =< 1) \\land <<x>> # [a |-> 1]"));
  EXPECT_EQ(parsed("a (+) b \\circ c"), "(\\oplus a (\\o b c))");
}

TEST(Parser, EveryOperatorSymbolCanBeDefinedAndApplied) {
  for (const auto& symbol : operator_symbols()) {
    const std::string name(symbol.name);
    const std::string use = symbol.infix()                    ? "a " + name + " b"
                            : symbol.fixity == Fixity::Prefix ? name + " a"
                                                              : "a " + name;
    const auto module = module_of(use + " == " + use);
    EXPECT_THAT(unit_names(module), ElementsAre(name));
    EXPECT_EQ(shape(module.units[0].body), "(" + name + (symbol.infix() ? " a b)" : " a)"));
  }
}

TEST(Parser, BulletsGroupByColumn) {
  expect_shapes({{"/\\ a\n/\\ \\/ b\n   \\/ c\n/\\ d", "(/\\ a (\\/ b c) d)"},
                 {"\\/ \\E x \\in S : p\n\\/ q", "(\\/ (some [x S] p) q)"},
                 {"/\\ a\n/\\ b\n=> c", "(=> (/\\ a b) c)"},
                 {"/\\ a\n/\\ b\n => c", "(/\\ a (=> b c))"},
                 {"/\\ CASE a -> b\n     [] c -> d\n/\\ e", "(/\\ (case a b c d) e)"},
                 {"(* é∧ *) \\/ a => b\n         \\/ c", "(\\/ (=> a b) c)"},
                 {"\t\\/ a => b\n        \\/ c", "(\\/ (=> a b) c)"}});
  expect_refused("/\\ x =\n/\\ y", "to the right of the bullet in column 1");
}

TEST(Parser, BracketsAreToldApart) {
  expect_shapes({{"{x \\in S : p}", "(filter [x S] p)"},
                 {"{<<x, y>> \\in S : p}", "(filter [tuple x y S] p)"},
                 {"{(x \\in S) : x \\in T}", "(map [x T] (\\in x S))"},
                 {"{x \\in S, y}", "(set (\\in x S) y)"},
                 {"{e : x, y \\in S, z \\in T}", "(map [x y S] [z T] e)"},
                 {"[x \\in S, <<y>> \\in T |-> e]", "(function [x S] [tuple y T] e)"},
                 {"[x, y \\in S |-> e]", "(function [x y S] e)"},
                 {"[a |-> 1, b |-> 2]", "(record 'a' 1 'b' 2)"},
                 {"[a : S]", "(records 'a' S)"},
                 {"[S -> T]", "(-> S T)"},
                 {"[f EXCEPT ![1].a = @, !.b = 2]", "(except f (update 1 'a' @) (update 'b' 2))"},
                 {"[][x \\in S]_<<x>>", "([] (box (\\in x S) (tuple x)))"},
                 {"<<A>>_v", "(angle A v)"},
                 {"<<<<1>>>>", "(tuple (tuple 1))"}});
}

TEST(Parser, ReferencesAndOperatorArguments) {
  expect_shapes({{"I(1)!J!Op(2)", "(! (I 1) J (Op 2))"},
                 {"WF_v(A(1))", "(wf (A 1) v)"},
                 {"SF_I(1)!v(A)", "(sf A (! (I 1) v))"},
                 {"F(+, -, -1, LAMBDA x, y : x)", "(F + - (-. 1) (lambda [x y -] x))"},
                 {"a * lab :: b + c", "(+ (* a (labellab b)) c)"},
                 {"lab(x) :: x + 1", "(labellab [x -] (+ x 1))"},
                 {"LET RECURSIVE F(_) F(n) == n g[i \\in S] == i IN 1", "(let F F g 1)"},
                 {"CHOOSE x : p", "(choose [x -] p)"},
                 {"CASE a -> b [] OTHER -> c", "(case a b c)"}});
}

TEST(Parser, SubscriptCannotEndInABang) { expect_refused("SF_I!(A)", "expected a name"); }

TEST(Parser, Literals) {
  expect_shapes(
      {{"<<\\b101, \\o17, \\hFf, 9223372036854775807>>", "(tuple 5 15 255 9223372036854775807)"},
       {R"("a\"b\\\n(*")", "'a\"b\\\n(*'"},
       {"1..2", "(.. 1 2)"},
       {"2pc (* (* nested *) *) \\* rest", "2pc"}});
  expect_refused("9223372036854775808", "64 bits");
  expect_refused("\"open", "not closed");
  expect_refused(R"("\q")", "unknown escape");
  expect_refused("1 (* open", "never closed");
}

TEST(Parser, ErrorGivesPlaceLineAndCaret) {
  EXPECT_THAT([] { module_of("A == \"é\" + THEN"); },
              ThrowsMessage<SourceError>(
                  testing::StrEq("M.tla:2:12: expected an expression, found the keyword `THEN`\n"
                                 "  A == \"é\" + THEN\n"
                                 "             ^^^^")));
}

TEST(Parser, NestingIsLimited) {
  EXPECT_EQ(parsed(repeated("(", kMaxNesting - 1) + "1" + repeated(")", kMaxNesting - 1)), "1");
  for (const char* opening : {"(", "{", "~", "<<A>>_", "WF_", "LET a == ", "x' + ("}) {
    expect_refused(repeated(opening, 100'000), "limit of 500");
  }
  expect_refused("1" + repeated(" + 1", 100'000), "limit of 2000");
  EXPECT_EQ(parse_expression(make_source("e", "a" + repeated(" /\\ a", 9'999))).expr.args.size(),
            10'000);
}

TEST(Parser, DeclarationsAndInstances) {
  const auto module = module_of(R"(EXTENDS A, B
    CONSTANTS N, F(_, _), _ ++ _
    VARIABLE x
    ---- MODULE Inner ----
    y == 1
    ====
    -------
    LOCAL I(p) == INSTANCE Inner WITH c <- p + 1, ++ <- +
    INSTANCE Other
    Apply(op(_), v) == op(v)
    ASSUME Named == N > 0)");
  EXPECT_THAT(unit_names(module),
              ElementsAre("N", "F", "++", "x", "Inner", "I", "", "Apply", "Named"));
  EXPECT_EQ(module.extends.size(), 2);
  EXPECT_EQ(module.units[1].name.arity, 2);
  EXPECT_THAT(unit_names(*module.units[4].module), ElementsAre("y"));
  EXPECT_TRUE(module.units[5].local);
  EXPECT_EQ(shape(module.units[5].substitutions[1].value), "+");
  EXPECT_EQ(module.units[7].params[0].arity, 1);
  EXPECT_EQ(module.units[8].kind, UnitKind::Assume);
}

TEST(Parser, ProofsAreSkipped) {
  const auto module = module_of(R"(
    THEOREM Safe == ASSUME NEW n \in Nat, ASSUME p PROVE q PROVE n >= 0
    <1> DEFINE d == 1  e(x) == x
    <1>1. CASE n = 0 BY DEF d, +
    <1>a. SUFFICES ASSUME NEW CONSTANT k PROVE k
      <2>. PICK y \in S : y OBVIOUS
      <2> TAKE z
      <2> QED BY ONLY <1>1, MODULE M
    <1> QED PROOF OMITTED
    LEMMA TRUE BY Safe
    USE Safe DEF d
    After == 1)");
  EXPECT_THAT(unit_names(module), ElementsAre("Safe", "After"));
}

TEST(Parser, TextAroundTheModuleAndWindowsLineEndsChangeNothing) {
  const auto modules =
      parse_modules(make_source("M.tla",
                                "\xEF\xBB\xBFit's \"open (*\r\n---- MODULE M ----\r\nA == /\\ "
                                "a\r\n     /\\ b\r\n====\r\n\" ` \r\n"
                                "---- MODULE N ----\r\n====\r\n---- MODULE Draft"));
  ASSERT_EQ(modules.size(), 2);
  EXPECT_EQ(shape(modules[0].units[0].body), "(/\\ a b)");
  EXPECT_EQ(modules[0].units[0].span.place(), "M.tla:3:1");
}

TEST(Parser, EveryTruncationIsAnError) {
  const std::string text = "---- MODULE M ----\nA(x) == [x EXCEPT !.a = {\"s\"}] (* c *)\n====";
  for (std::size_t size = 0; size < text.size(); ++size) {
    EXPECT_THROW(parse_module(make_source("M.tla", text.substr(0, size))), SourceError) << size;
  }
}

TEST(Parser, TokensAreListedInOrderOfFirstOccurrence) {
  const auto module = module_of(R"(z == <<"late", y, "early", z, "late">>)");
  EXPECT_THAT(module.identifiers, ElementsAre("MODULE", "M", "z", "y"));
  EXPECT_THAT(module.strings, ElementsAre("late", "early"));
}

TEST(Parser, PlusCalWithoutTranslationIsNoticed) {
  const std::string algorithm = "(* --fair algorithm A { { skip } } *)\n";
  EXPECT_THAT(missing_translation(module_of(algorithm)), HasSubstr("M.tla:2:4 has no translation"));
  EXPECT_EQ(missing_translation(module_of(algorithm + "Next == TRUE")), "");
}

}  // namespace
}  // namespace assay::checker
