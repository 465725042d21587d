#pragma once

#include <cstdint>
#include <cstdio>
#include <deque>
#include <memory>
#include <span>
#include <vector>

namespace assay::checker {

/// A list of words that grows at its end and may be dropped from its start. What is older can move
/// to a file with no name in the temporary folder. Any number of threads may read while none
/// writes. A failure of that file throws `Interrupted`.
class Tape {
 public:
  [[nodiscard]] std::uint64_t size() const { return size_; }
  /// The memory held.
  [[nodiscard]] std::size_t bytes() const {
    return chunks_.size() * kChunkWords * sizeof(std::uint64_t);
  }

  void push(std::uint64_t word) {
    if (size_ % kChunkWords == 0) {
      chunks_.emplace_back().reserve(kChunkWords);
    }
    chunks_.back().push_back(word);
    ++size_;
  }

  /// Copies `count` words, from number `first` on, to `out`.
  void read(std::uint64_t first, std::size_t count, void* out) const;
  [[nodiscard]] std::uint64_t at(std::uint64_t index) const;

  /// The words before number `first` will not be read again.
  void drop_before(std::uint64_t first);
  /// Moves all but the last chunk to the file.
  void spill();

 private:
  static constexpr std::size_t kChunkWords = 1U << 13U;

  std::deque<std::vector<std::uint64_t>> chunks_;
  std::uint64_t first_in_memory_ = 0, first_kept_ = 0, size_ = 0;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, std::fclose};
};

}  // namespace assay::checker
