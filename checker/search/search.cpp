#include "checker/search/search.hpp"

#include <array>

#include "checker/evaluator.hpp"
#include "checker/search/worker.hpp"

namespace assay::checker {
namespace {

void reset_run(const Plan& plan) {
  if (!plan.program.is_sequential) {
    return;
  }
  const auto& simulation = plan.options.simulation;
  plan.program.run = {.registers = plan.program.loaded_registers,
                      .simulating = simulation.has_value(),
                      .check_deadlock = plan.check_deadlock,
                      .depth_limit = simulation ? static_cast<std::int64_t>(simulation->depth) : -1,
                      .seed = simulation ? simulation->seed : plan.program.options.seed};
}

/// The first of `predicates` that is false with no state, or null.
const Predicate* first_false(const Plan& plan, const std::vector<Predicate>& predicates) {
  Context context(plan.program);
  context.poll = [&plan](const Span&) { plan.check_limits(); };
  for (const Predicate& predicate : predicates) {
    context.begin(nullptr, nullptr);
    if (!holds(context, *predicate.definition)) {
      return &predicate;
    }
  }
  return nullptr;
}

void fail(SearchResult& result, Verdict verdict, const Predicate& predicate,
          const std::string& what) {
  result.verdict = verdict;
  result.violated = predicate.name;
  result.message = describe(predicate.span, "this " + what + " is false");
}

void check_postconditions(const Plan& plan, SearchResult& result) {
  if (plan.program.is_sequential) {
    Run& run = plan.program.run;
    run.distinct = result.distinct;
    run.generated = result.generated;
    run.diameter = result.depth;
    run.behaviour = [] { return std::vector<State>{}; };
  }
  if (const Predicate* broken = first_false(plan, plan.program.postconditions)) {
    fail(result, Verdict::Postcondition, *broken, "POSTCONDITION");
  }
}

void run(const Plan& plan, SearchResult& result) {
  const Program& program = plan.program;
  reset_run(plan);
  if (const Predicate* broken = first_false(plan, program.assumptions)) {
    fail(result, Verdict::Assumption, *broken, "ASSUME");
    return;
  }
  if (program.next) {
    (plan.options.simulation ? simulate : search_breadth_first)(plan, result);
  } else if (plan.variables != 0 || !program.config.invariants.empty() ||
             !program.config.properties.empty()) {
    throw ModelError(Fault::Config, "the config has neither SPECIFICATION nor INIT and NEXT");
  }
  if (result.verdict != Verdict::Ok) {
    return;
  }
  if (!program.temporal_properties.empty() && plan.options.observer == nullptr) {
    const TemporalProperty& property = program.temporal_properties.front();
    throw ModelError(Fault::Config, describe(property.formula.span,
                                             "this search cannot check the temporal property " +
                                                 property.name + "; it found no other violation"));
  }
  if (result.cut == Cut::None || result.cut == Cut::Simulation) {
    check_postconditions(plan, result);
  }
}

}  // namespace

std::string_view to_string(Verdict verdict) {
  constexpr std::array kWords{"ok",     "assumption", "postcondition", "deadlock", "invariant",
                              "action", "temporal",   "assert",        "error",    "incomplete"};
  return kWords.at(static_cast<std::size_t>(verdict));
}

std::string_view to_string(Cut cut) {
  constexpr std::array kPhrases{"nothing",        "the depth limit",     "the limit on states",
                                "the time limit", "the memory limit",    "a request to stop",
                                "simulation",     "a lack of disk space"};
  return kPhrases.at(static_cast<std::size_t>(cut));
}

int SearchResult::exit_status() const {
  constexpr std::array kStatuses{0, 10, 10, 11, 12, 13, 13, 14, 0, 3};
  return verdict == Verdict::Error ? static_cast<int>(fault)
                                   : kStatuses.at(static_cast<std::size_t>(verdict));
}

SearchResult search(const Model& model, const SearchOptions& options) {
  const auto start = std::chrono::steady_clock::now();
  SearchResult result;
  try {
    with_worded_errors([&] { run(Plan(model, options), result); });
  } catch (const ModelError& error) {
    const Finding finding = Finding::of(error);
    result.verdict = finding.verdict;
    result.fault = finding.fault;
    result.message = finding.message;
  } catch (const Interrupted& interrupted) {
    result.cut = interrupted.cut;
  } catch (const std::bad_alloc&) {
    result.cut = Cut::Memory;
  }
  if (result.verdict == Verdict::Ok && result.cut != Cut::None) {
    result.verdict = Verdict::Incomplete;
    result.message =
        "no violation was found, but " + std::string(to_string(result.cut)) + " left states unseen";
  }
  result.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return result;
}

}  // namespace assay::checker
