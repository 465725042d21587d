#pragma once

#include <cstdint>
#include <vector>

namespace assay::checker {

/// The fingerprints of the states seen so far, none of them 0. Any number of threads may read it
/// while none inserts.
///
/// Two states with one fingerprint count as one state.
class SeenSet {
 public:
  SeenSet() : slots_(kFirstSlots) {}

  void prefetch(std::uint64_t fingerprint) const { __builtin_prefetch(&slots_[home(fingerprint)]); }

  [[nodiscard]] bool contains(std::uint64_t fingerprint) const {
    return slots_[place(fingerprint)] != 0;
  }

  /// True if `fingerprint` is new.
  bool insert(std::uint64_t fingerprint) {
    std::uint64_t& slot = slots_[place(fingerprint)];
    if (slot != 0) {
      return false;
    }
    slot = fingerprint;
    if (++size_ * 3 > slots_.size() * 2) {
      grow();
    }
    return true;
  }

  [[nodiscard]] std::size_t bytes() const { return slots_.size() * sizeof(std::uint64_t); }

 private:
  static constexpr std::size_t kFirstSlots = 1024;

  [[nodiscard]] std::size_t home(std::uint64_t fingerprint) const {
    return fingerprint & (slots_.size() - 1);
  }

  /// The slot that holds `fingerprint`, or the empty one where it would go.
  [[nodiscard]] std::size_t place(std::uint64_t fingerprint) const {
    std::size_t at = home(fingerprint);
    while (slots_[at] != 0 && slots_[at] != fingerprint) {
      at = (at + 1) & (slots_.size() - 1);
    }
    return at;
  }

  void grow() {
    std::vector<std::uint64_t> old(slots_.size() * 2);
    old.swap(slots_);
    for (const std::uint64_t fingerprint : old) {
      if (fingerprint != 0) {
        slots_[place(fingerprint)] = fingerprint;
      }
    }
  }

  std::vector<std::uint64_t> slots_;
  std::size_t size_ = 0;
};

}  // namespace assay::checker
