#include <gmock/gmock.h>

#include "tests/trace/probes/bench.hpp"

namespace assay::probes {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;

/// Two threads, `a` and `b`, each read a count and then write it under a lock.
struct Counter {
  std::string file, read, lock, write, build, start;
};

void PrintTo(const Counter& counter, std::ostream* out) { *out << counter.file; }

class ForcedOrder : public testing::TestWithParam<Counter> {
 protected:
  void build(Mode mode) const {
    const Counter& counter = GetParam();
    bench_.copy(counter.file);
    bench_.probe(counter.file,
                 {statement(counter.read, "Read").arg("t", "$thread"),
                  statement(counter.write, "Write").arg("t", "$thread").pause(counter.lock)},
                 mode);
    ASSERT_EQ(bench_.run(counter.build), "");
  }

  /// The count that each run prints.
  [[nodiscard]] std::string run(const std::vector<Turn>& turns, int runs = 1,
                                int stall_ms = 60000) const {
    bench_.write("schedule", schedule_text(turns));
    return bench_.run(
        "export ASSAY_SCHEDULE=schedule ASSAY_PAUSE_LOG=log ASSAY_JITTER=1\n"
        "for seed in $(seq " +
        std::to_string(runs) + "); do rm -f log trace; ASSAY_SEED=$seed " + "ASSAY_STALL_MS=" +
        std::to_string(stall_ms) + " " + GetParam().start + "; done | tr -d '\\n'");
  }

  /// The pause log without its `waiting` and `resumed` lines, which must pair up.
  [[nodiscard]] std::vector<std::string> progress() const {
    auto lines = bench_.lines("log");
    const auto waits = std::erase(lines, "waiting");
    EXPECT_EQ(waits, std::erase(lines, "resumed"));
    return lines;
  }

  Bench bench_;
};

TEST_P(ForcedOrder, LosesAnUpdateInEveryRunOrInNone) {
  build(Mode::Pauses);
  EXPECT_EQ(run({{"Read", "a"}, {"Read", "b"}, {"Write", "b"}, {"Write", "a"}}, 20),
            std::string(20, '1'));
  EXPECT_THAT(progress(), ElementsAre("done 0", "done 1", "done 2", "done 3"));
  EXPECT_THAT(bench_.events(), IsEmpty());

  EXPECT_EQ(run({{"Read", ""}, {"Read", ""}}, 5), "11111");
  EXPECT_EQ(run({{"Read", "b"}, {"Write", "b"}}, 5), "22222");
}

TEST_P(ForcedOrder, TimesFollowTheSchedule) {
  build(Mode::ProbesAndPauses);
  ASSERT_EQ(run({{"Read", "b"}, {"Read", "a"}, {"Write", "a"}, {"Write", "b"}}), "1");
  ASSERT_THAT(bench_.column("args"),
              ElementsAre(R"({"t":"b"})", R"({"t":"a"})", R"({"t":"a"})", R"({"t":"b"})"));
  const auto threads = bench_.column("thread");
  EXPECT_THAT(threads, ElementsAre(threads[3], testing::Ne(threads[0]), threads[1], threads[0]));
  for (std::size_t index = 1; index < threads.size(); ++index) {
    EXPECT_LT(std::stoll(bench_.column("end")[index - 1]),
              std::stoll(bench_.column("start")[index]));
  }
}

TEST_P(ForcedOrder, ImpossibleOrderStallsAndReleasesEveryThread) {
  build(Mode::Pauses);
  EXPECT_THAT(run({{"Write", "a"}, {"Read", "a"}}, 1, 20), testing::AnyOf("1", "2"));
  EXPECT_THAT(progress(), ElementsAre("stalled 0"));
  EXPECT_THAT(bench_.lines("log"), Contains("waiting"));
}

INSTANTIATE_TEST_SUITE_P(
    Threads, ForcedOrder,
    testing::Values(Counter{"counter.cc", "int seen", "pthread_mutex_lock(", "__atomic_store_n",
                            "g++ -Wall -Wextra -Werror -pthread counter.cc", "./a.out"},
                    Counter{"counter.py", "seen = count", "with lock:", "count = seen + 1", "true",
                            "/usr/bin/python3 -S counter.py"}));

TEST(Schedule, IsVersionedTextWithOneTurnALine) {
  EXPECT_EQ(schedule_text({{"Read", "worker 1"}, {"Write", ""}}),
            "assay-schedule 1\nRead worker 1\nWrite\n");
  EXPECT_THROW(schedule_text({{"Read", "a\nWrite"}}), SiteError);
}

}  // namespace
}  // namespace assay::probes
