#pragma once

#include <chrono>
#include <cstdint>

#include "checker/search/search.hpp"

namespace assay::checker::liveness {

/// Thrown when a limit of the search is reached.
struct CutShort {
  Cut cut = Cut::None;
};

/// Holds the work on the graph to the limits of the search, from the moment that it is made.
class Allowance {
 public:
  explicit Allowance(const SearchOptions& options) : options_(options) {}

  /// Counts a small piece of work. Throws `CutShort` soon after time is up or a stop is asked for.
  void spend() {
    if (++spent_ % kWorkBetweenLooks != 0) return;
    if (options_.stop != nullptr && *options_.stop) throw CutShort{Cut::Stopped};
    if (options_.time_limit.count() != 0 && elapsed() > options_.time_limit) {
      throw CutShort{Cut::Time};
    }
  }

  /// The search and the graph may each hold half of the memory. 0 is no limit.
  [[nodiscard]] std::uint64_t memory_share() const {
    return options_.max_memory - options_.max_memory / 2;
  }

  /// Throws `CutShort` if so much memory may not be held.
  void hold(std::uint64_t bytes) const {
    if (memory_share() != 0 && bytes > memory_share()) throw CutShort{Cut::Memory};
  }

  [[nodiscard]] std::chrono::duration<double> elapsed() const { return Clock::now() - start_; }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::uint64_t kWorkBetweenLooks = 1024;

  const SearchOptions& options_;
  Clock::time_point start_ = Clock::now();
  std::uint64_t spent_ = 0;
};

}  // namespace assay::checker::liveness
