#include <gmock/gmock.h>

#include "checker/evaluator.hpp"

namespace assay::checker {
namespace {

namespace fs = std::filesystem;

/// Each module of `expected/` states, as assumptions, what TLC gives for the library's operators.
TEST(Library, OperatorsGiveTheExpectedValues) {
  int modules = 0;
  for (const auto& file : fs::directory_iterator(ASSAY_TESTS_DIR "/checker/stdlib/expected")) {
    const Model model(file.path(), {});
    const Predicate* wrong = Evaluator(model).false_assumption();
    EXPECT_EQ(wrong == nullptr ? "" : describe(wrong->span, "false"), "");
    ++modules;
  }
  EXPECT_GT(modules, 0);
}

TEST(Library, EveryModuleLoadsUnderItsOwnName) {
  for (const auto& file : fs::directory_iterator(ASSAY_TESTS_DIR "/../checker/stdlib/modules")) {
    EXPECT_EQ(Model(file.path(), {}).outline().module, file.path().stem());
  }
}

}  // namespace
}  // namespace assay::checker
