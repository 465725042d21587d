// Random formulas on random small graphs, against an enumeration of lassos.

#include <random>

#include "tests/checker/liveness/checked.hpp"

namespace assay::checker::liveness {
namespace {

constexpr int kStates = 4;
constexpr std::size_t kLongestLasso = 6;

/// A bit for each position of a lasso, each state, or each pair of states.
using Bits = std::uint64_t;

Bits bit(std::int64_t index) { return Bits{1} << index; }
Bits pair(std::int64_t from, std::int64_t to) { return bit(from * kStates + to); }

struct Walk {
  std::vector<std::int64_t> states;
  std::size_t loop = 0;

  [[nodiscard]] Bits all() const { return bit(states.size()) - 1; }

  /// The positions whose step is one of `pairs`.
  [[nodiscard]] Bits where(Bits pairs) const {
    Bits found = 0;
    for (std::size_t i = 0; i < states.size(); ++i) {
      if ((pairs & pair(states[i], states[i + 1 < states.size() ? i + 1 : loop])) != 0)
        found |= bit(i);
    }
    return found;
  }

  [[nodiscard]] Bits eventually(Bits now) const {
    return (now >> loop) != 0 ? all() : bit(std::bit_width(now)) - 1;
  }
  [[nodiscard]] Bits always(Bits now) const { return all() ^ eventually(all() ^ now); }
  [[nodiscard]] Bits often(Bits now) const { return always(eventually(now)); }
};

struct Sentence {
  std::string text;
  std::function<Bits(const Walk&)> where;
};

std::string set_text(Bits members) {
  std::string text;
  for (int i = 0; i < kStates * kStates; ++i) {
    if ((members & bit(i)) != 0) text += (text.empty() ? "" : ", ") + std::to_string(i);
  }
  return "{" + text + "}";
}

/// Every pair that starts in one of `states`.
Bits leaving(Bits states) {
  Bits pairs = 0;
  for (int from = 0; from < kStates; ++from) {
    if ((states & bit(from)) != 0) pairs |= (bit(kStates) - 1) << (from * kStates);
  }
  return pairs;
}

Bits sources(Bits pairs) {
  Bits states = 0;
  for (int from = 0; from < kStates; ++from) {
    if ((pairs & leaving(bit(from))) != 0) states |= bit(from);
  }
  return states;
}

/// `Of(pairs)` is the action that takes those steps.
class RandomModel {
 public:
  explicit RandomModel(unsigned seed) : random_(seed) {
    steps_ = random_() & (random_() | random_()) & leaving(bit(kStates) - 1) & ~kStuttering;
    for (Bits count = random_() % 5; count > 0; --count) {
      assumed_.push_back(random_() % 5 == 0 ? temporal(2) : fairness());
    }
    property_ = temporal(3);
  }

  [[nodiscard]] std::string text() const {
    std::string spec = "x = 0 /\\ [][Of(" + set_text(steps_) + ")]_x";
    for (const Sentence& conjunct : assumed_) spec += " /\\ (" + conjunct.text + " \\/ <>FALSE)";
    return "Of(pairs) == x' \\in 0..3 /\\ 4 * x + x' \\in pairs\nSpec == " + spec +
           "\nProp == " + property_.text + " \\/ <>FALSE";
  }

  [[nodiscard]] bool is_counterexample(const Walk& walk) const {
    const auto holds = [&](const Sentence& sentence) { return (sentence.where(walk) & 1U) != 0; };
    return walk.states[0] == 0 && walk.where(steps_ | kStuttering) == walk.all() &&
           !holds(property_) && std::all_of(assumed_.begin(), assumed_.end(), holds);
  }

  /// Whether a short counterexample begins with the states of `walk`.
  [[nodiscard]] bool has_counterexample(Walk walk) const {
    for (walk.loop = 0; walk.loop < walk.states.size(); ++walk.loop) {
      if (is_counterexample(walk)) return true;
    }
    for (int next = 0; next < kStates && walk.states.size() < kLongestLasso; ++next) {
      if ((steps_ & pair(walk.states.back(), next)) == 0) continue;
      Walk longer = walk;
      longer.states.push_back(next);
      if (has_counterexample(longer)) return true;
    }
    return false;
  }

 private:
  static constexpr Bits kStuttering = 0x8421;

  Sentence predicate() {
    const Bits states = random_() % bit(kStates);
    return {"(x \\in " + set_text(states) + ")",
            [pairs = leaving(states)](const Walk& walk) { return walk.where(pairs); }};
  }

  Sentence fairness() {
    const Bits pairs = steps_ & random_();
    const bool is_strong = random_() % 2 == 0;
    return {(is_strong ? "SF_x(Of(" : "WF_x(Of(") + set_text(pairs) + "))",
            [=, enabling = leaving(sources(pairs))](const Walk& walk) {
              const Bits enabled = walk.where(enabling);
              const Bits owed =
                  is_strong ? walk.often(enabled) : walk.eventually(walk.always(enabled));
              return (walk.all() ^ owed) | walk.often(walk.where(pairs));
            }};
  }

  Sentence step() {
    const Bits pairs = steps_ & random_();
    return {"(<><<Of(" + set_text(pairs) + ")>>_x)",
            [=](const Walk& walk) { return walk.eventually(walk.where(pairs)); }};
  }

  Sentence temporal(int depth) {
    if (depth == 0) {
      const Bits form = random_() % 6;
      return form == 0 ? fairness() : form == 1 ? step() : predicate();
    }
    const Sentence a = temporal(depth - 1);
    const Sentence b = temporal(static_cast<int>(random_() % depth));
    const auto joined = [&](const char* op) { return "(" + a.text + op + b.text + ")"; };
    switch (random_() % 8) {
      case 0:
        return {"(~" + a.text + ")", [=](const Walk& w) { return w.all() ^ a.where(w); }};
      case 1:
        return {joined(" /\\ "), [=](const Walk& w) { return a.where(w) & b.where(w); }};
      case 2:
        return {joined(" \\/ "), [=](const Walk& w) { return a.where(w) | b.where(w); }};
      case 3:
        return {joined(" => "), [=](const Walk& w) { return (w.all() ^ a.where(w)) | b.where(w); }};
      case 4:
        return {joined(" ~> "), [=](const Walk& w) {
                  return w.always((w.all() ^ a.where(w)) | w.eventually(b.where(w)));
                }};
      case 5:
        return {"(<>" + a.text + ")", [=](const Walk& w) { return w.eventually(a.where(w)); }};
      default:
        return {"([]" + a.text + ")", [=](const Walk& w) { return w.always(a.where(w)); }};
    }
  }

  std::mt19937_64 random_;
  Bits steps_ = 0;
  std::vector<Sentence> assumed_;
  Sentence property_;
};

TEST(Lassos, RandomFormulasAgreeWithEnumeration) {
  constexpr unsigned kSeeds = 1500;
  unsigned violated = 0;
  for (unsigned seed = 0; seed < kSeeds; ++seed) {
    const RandomModel model(seed);
    SCOPED_TRACE("seed " + std::to_string(seed) + "\n" + model.text());
    const Checked result(model.text());
    if (result.verdict == Verdict::Temporal) {
      ASSERT_TRUE(model.is_counterexample({result.xs(), result.trace.lasso_start.value()}));
      ++violated;
    } else {
      ASSERT_EQ(result.verdict, Verdict::Ok) << result.message;
      ASSERT_FALSE(model.has_counterexample({{0}}));
    }
  }
  EXPECT_GT(violated, kSeeds / 4);
  EXPECT_LT(violated, kSeeds * 3 / 4);
}

}  // namespace
}  // namespace assay::checker::liveness
