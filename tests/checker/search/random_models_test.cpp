// Random guarded commands over small counters, searched both by the checker and by a plain search
// that shares no code with it.

#include <array>
#include <deque>
#include <random>

#include "tests/checker/specs.hpp"

namespace assay::checker::specs {
namespace {

constexpr int kVariables = 5;
constexpr int kValues = 5;
using Counters = std::array<int, kVariables>;

std::string name(int variable) { return "v" + std::to_string(variable); }

/// If `guard` is below `limit`, `target` becomes `source` plus one of `1..choices`. With `keeps`,
/// the step also says that `target` is unchanged.
struct Command {
  [[nodiscard]] std::string text() const {
    std::string text = name(guard) + " < " + std::to_string(limit) + " /\\ \\E d \\in 1.." +
                       std::to_string(choices) + " : " + name(target) + "' = (" + name(source) +
                       " + d) % " + std::to_string(kValues);
    for (int variable = 0; variable < kVariables; ++variable) {
      text += variable != target || keeps ? " /\\ UNCHANGED " + name(variable) : "";
    }
    return "(" + text + ")";
  }

  void add_successors(const Counters& state, std::vector<Counters>& successors) const {
    for (int d = 1; d <= choices && state[guard] < limit; ++d) {
      Counters next = state;
      next[target] = (state[source] + d) % kValues;
      if (!keeps || next == state) {
        successors.push_back(next);
      }
    }
  }

  int guard, limit, target, source, choices;
  bool keeps;
};

struct RandomModel {
  explicit RandomModel(unsigned seed) {
    std::mt19937 random(seed);
    const auto below = [&](int bound) { return static_cast<int>(random() % bound); };
    for (int count = 4 + below(6); count > 0; --count) {
      commands.push_back({below(kVariables), 1 + below(kValues), below(kVariables),
                          below(kVariables), 1 + below(2), below(8) == 0});
    }
    bound = 9 + below(12);
    forbidden = 8 + below(14);
  }

  [[nodiscard]] std::string text() const {
    std::string text = R"(
      VARIABLES v0, v1, v2, v3, v4
      Init == v0 = 0 /\ v1 = 0 /\ v2 = 0 /\ v3 = 0 /\ v4 \in 0..1
      Sum == v0 + v1 + v2 + v3 + v4
      Bound == Sum <= )" +
                       std::to_string(bound) + "\nInv == Sum # " + std::to_string(forbidden) +
                       "\nNext == FALSE";
    for (const Command& command : commands) {
      text += " \\/ " + command.text();
    }
    return text;
  }

  std::vector<Command> commands;
  int bound, forbidden;
};

/// The verdict, distinct and generated states, and the length of the counterexample.
using Summary = std::tuple<Verdict, std::uint64_t, std::uint64_t, std::size_t>;

Summary plain_search(const RandomModel& model) {
  std::map<Counters, std::size_t> depths{{{0, 0, 0, 0, 0}, 1}, {{0, 0, 0, 0, 1}, 1}};
  std::deque<Counters> queue{{0, 0, 0, 0, 0}, {0, 0, 0, 0, 1}};
  for (std::uint64_t generated = 2;; queue.pop_front()) {
    if (queue.empty()) {
      return {Verdict::Ok, depths.size(), generated, 0};
    }
    const std::size_t depth = depths[queue.front()];
    std::vector<Counters> successors;
    for (const Command& command : model.commands) {
      command.add_successors(queue.front(), successors);
    }
    if (successors.empty()) {
      return {Verdict::Deadlock, depths.size(), generated, depth};
    }
    for (const Counters& next : successors) {
      ++generated;
      const int sum = next[0] + next[1] + next[2] + next[3] + next[4];
      if (sum <= model.bound && depths.emplace(next, depth + 1).second) {
        queue.push_back(next);
      }
      if (sum == model.forbidden) {
        return {Verdict::Invariant, depths.size(), generated, depth + 1};
      }
    }
  }
}

TEST(RandomModels, GetThePlainSearchsAnswerInEveryMode) {
  std::map<Verdict, int> verdicts;
  for (unsigned seed = 0; seed < 150; ++seed) {
    const RandomModel model(seed);
    const Summary expected = plain_search(model);
    ++verdicts[std::get<0>(expected)];
    for (const Memo memo : {Memo::On, Memo::Off, Memo::Verify}) {
      SearchOptions options;
      options.memo = memo;
      options.workers = 1 + seed % 3;
      options.count_actions = seed % 2 == 0;
      const Searched result = check(model.text(), "CONSTRAINT Bound INVARIANT Inv", options);
      ASSERT_EQ(
          Summary(result.verdict, result.distinct, result.generated, result.trace.steps.size()),
          expected)
          << "seed " << seed << ": " << result.message;
    }
  }
  EXPECT_EQ(verdicts.size(), 3);
}

}  // namespace
}  // namespace assay::checker::specs
