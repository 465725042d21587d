#include "checker/export/printable.hpp"

#include <algorithm>

namespace assay::checker {
namespace {

constexpr std::int64_t kMaxPrintedValues = 10'000'000;
/// The behaviour that leads to an error is only its setting, and the error should come quickly.
constexpr std::int64_t kMaxPrintedValuesOfError = 200'000;

/// Takes one from `budget` for each value that printing `value` visits. False once it is spent.
bool fits(Value value, std::int64_t& budget) {
  if (--budget < 0) return false;
  if (!value || (value.kind() != Kind::Set && value.kind() != Kind::Function)) return true;
  const bool has_keys = value.kind() == Kind::Function && !value.is_sequence();
  for (std::size_t index = 0; index < value.size(); ++index) {
    if ((has_keys && !fits(value.key(index), budget)) || !fits(value.elements()[index], budget)) {
      return false;
    }
  }
  return true;
}

void cut(Counterexample& trace, Verdict verdict, std::string& message) {
  const std::int64_t limit =
      verdict == Verdict::Error ? kMaxPrintedValuesOfError : kMaxPrintedValues;
  std::int64_t budget = limit;
  const auto is_printable = [&](const Step& step) {
    return std::all_of(step.state.begin(), step.state.end(),
                       [&](Value value) { return fits(value, budget); });
  };
  const auto end = std::find_if_not(trace.steps.begin(), trace.steps.end(), is_printable);
  if (end == trace.steps.end()) return;
  message += "\nOnly the first " + std::to_string(end - trace.steps.begin()) +
             " of the behaviour's " + std::to_string(trace.steps.size()) +
             " states are shown: the rest pass the limit of " + std::to_string(limit) +
             " printed values.";
  trace.steps.erase(end, trace.steps.end());
  trace.lasso_start.reset();
}

}  // namespace

void cut_to_printable(SearchResult& result) {
  cut(result.trace, result.verdict, result.message);
  for (Violation& violation : result.further)
    cut(violation.trace, violation.verdict, result.message);
}

}  // namespace assay::checker
