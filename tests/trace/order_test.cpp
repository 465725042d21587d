#include <gmock/gmock.h>

#include <numeric>
#include <random>

#include "tests/trace/shop.hpp"

namespace assay::trace {
namespace {

Event till_event(const std::string& action, const std::string& clerk) {
  Event event;
  event.action = action;
  event.args = {{"c", {Pattern::Kind::String, 0, clerk}}};
  return event;
}

/// The rules of order, as the format states them.
bool must_precede(const Event& first, const Event& second) {
  if (!first.start || !second.start || first.thread == second.thread)
    return first.line < second.line;
  return first.end && *first.end < *second.start;
}

/// The till, without the model: it is opened when free, and closed by whoever has it.
bool legal(const std::vector<Event>& events, const std::vector<std::size_t>& order) {
  std::string holder;
  for (std::size_t at = 0; at < order.size(); ++at) {
    const Event& event = events[order[at]];
    for (std::size_t later = at + 1; later < order.size(); ++later) {
      if (must_precede(events[order[later]], event)) return false;
    }
    const std::string& clerk = event.args[0].value.text;
    if (holder != (event.action == "Open" ? "" : clerk)) return false;
    holder = event.action == "Open" ? clerk : "";
  }
  return true;
}

bool legal_in_some_order(const std::vector<Event>& events) {
  std::vector<std::size_t> order(events.size());
  std::iota(order.begin(), order.end(), 0);
  do {
    if (legal(events, order)) return true;
  } while (std::next_permutation(order.begin(), order.end()));
  for (std::size_t index = 0; index < events.size(); ++index) {
    if (!events[index].start || events[index].end) continue;
    std::vector<Event> without = events;
    without.erase(without.begin() + static_cast<std::ptrdiff_t>(index));
    if (legal_in_some_order(without)) return true;
  }
  return false;
}

Trace random_trace(std::mt19937& random) {
  Trace trace{"t", {}, {}};
  std::map<std::string, std::size_t> counts;
  std::map<std::string, std::size_t> last;
  for (std::size_t index = 0, size = 2 + random() % 5; index < size; ++index) {
    const std::string clerk = random() % 2 == 0 ? "a" : "b";
    Event event = till_event(counts[clerk]++ % 2 == 0 ? "Open" : "Close", clerk);
    event.line = static_cast<int>(index) + 1;
    if (random() % 8 != 0) {
      event.thread = "t" + std::to_string(random() % 3);
      event.start = index + random() % 5;
      event.end = *event.start + random() % 5;
      last[event.thread] = index;
    }
    trace.events.push_back(event);
  }
  for (const auto& [thread, index] : last) {
    if (random() % 4 == 0) trace.events[index].end.reset();
  }
  return trace;
}

TEST(Order, AgreesWithTryingEveryPermutation) {
  const auto model = shop({});
  std::mt19937 random(1);
  std::map<Verdict, int> verdicts;
  for (int round = 0; round < 2000; ++round) {
    const Trace trace = random_trace(random);
    const Validation result = validate(model, trace);
    ASSERT_EQ(result.verdict,
              legal_in_some_order(trace.events) ? Verdict::Accepted : Verdict::Rejected)
        << "round " << round << ": " << result.message;
    ASSERT_EQ(result.line != 0, result.verdict == Verdict::Rejected);
    ++verdicts[result.verdict];
  }
  EXPECT_GT(verdicts[Verdict::Accepted], 400);
  EXPECT_GT(verdicts[Verdict::Rejected], 400);
}

TEST(Order, LongTraceWrittenThreadByThreadTakesLinearWork) {
  Trace trace{"t", {}, {}};
  for (const int clerk : {1, 0}) {
    for (int step = 0; step < 2000; ++step) {
      Event event = till_event(step % 2 == 0 ? "Open" : "Close", clerk == 0 ? "a" : "b");
      event.line = static_cast<int>(trace.events.size()) + 1;
      event.thread = std::to_string(clerk);
      event.end = 4 * (step / 2) + 2 * clerk + step % 2;
      event.start = *event.end - 3;
      trace.events.push_back(event);
    }
  }
  const auto model = shop(trace);
  const Validation right = validate(model, trace);
  EXPECT_EQ(right.verdict, Verdict::Accepted);
  EXPECT_LT(right.states, 3 * trace.events.size());

  trace.events[3001].post = {{"cash", {Pattern::Kind::Integer, 1}}};
  EXPECT_THAT(validate(model, trace).message, testing::HasSubstr("t:3002: no step"));
}

}  // namespace
}  // namespace assay::trace
