#include "checker/search/seen.hpp"

#include <algorithm>
#include <array>

namespace assay::checker {
namespace {

constexpr std::size_t kWord = sizeof(std::uint64_t);
constexpr std::size_t kBlockWords = 128;
/// 13 bits each, of which 5 are set, let about one question in a hundred through.
constexpr std::size_t kFingerprintsInFilterWord = 5;

std::uint64_t filter_bits(std::uint64_t fingerprint) {
  std::uint64_t bits = 0;
  for (unsigned shift = 0; shift < 30; shift += 6) {
    bits |= std::uint64_t{1} << (fingerprint >> shift & 63U);
  }
  return bits;
}

}  // namespace

bool SeenSet::Run::contains(std::uint64_t fingerprint) const {
  const std::uint64_t bits = filter_bits(fingerprint);
  if ((filter[filter_word(fingerprint)] & bits) != bits || fingerprint < index.front()) {
    return false;
  }
  const std::uint64_t first =
      (std::upper_bound(index.begin(), index.end(), fingerprint) - index.begin() - 1) * kBlockWords;
  const std::size_t count = std::min(kBlockWords, sorted.size() - first);
  std::array<std::uint64_t, kBlockWords> block{};
  sorted.read(first, count, block.data());
  return std::binary_search(block.begin(), block.begin() + count, fingerprint);
}

bool SeenSet::is_on_disk(std::uint64_t fingerprint) const {
  return std::any_of(runs_.begin(), runs_.end(),
                     [fingerprint](const Run& run) { return run.contains(fingerprint); });
}

void SeenSet::reserve(std::size_t count, std::size_t spare_bytes) {
  if (!has_room(count) && size_ > count && 2 * slots_.size() * kWord > spare_bytes) {
    spill();
  }
  grow_for(count);
}

void SeenSet::grow_for(std::size_t count) {
  while (!has_room(count)) {
    std::pmr::vector<std::uint64_t> old(slots_.size() * 2, table_memory());
    old.swap(slots_);
    for (const std::uint64_t fingerprint : old) {
      if (fingerprint != 0) {
        slots_[place(fingerprint)] = fingerprint;
      }
    }
  }
}

void SeenSet::spill() {
  const auto end = std::remove(slots_.begin(), slots_.end(), 0);
  std::sort(slots_.begin(), end);
  Run& run = runs_.emplace_front();
  run.filter.resize(size_ / kFingerprintsInFilterWord + 1);
  std::for_each(slots_.begin(), end, [&](std::uint64_t fingerprint) {
    if (run.sorted.size() % kBlockWords == 0) {
      run.index.push_back(fingerprint);
      run.sorted.spill();
    }
    run.sorted.push(fingerprint);
    run.filter[run.filter_word(fingerprint)] |= filter_bits(fingerprint);
  });
  std::fill(slots_.begin(), slots_.end(), 0);
  size_ = 0;
}

void SeenSet::for_each(const std::function<void(std::uint64_t)>& visit) const {
  for (const Run& run : runs_) {
    std::array<std::uint64_t, kBlockWords> block{};
    for (std::uint64_t first = 0; first < run.sorted.size(); first += kBlockWords) {
      const std::size_t count = std::min(kBlockWords, run.sorted.size() - first);
      run.sorted.read(first, count, block.data());
      std::for_each(block.begin(), block.begin() + count, visit);
    }
  }
  for (const std::uint64_t fingerprint : slots_) {
    if (fingerprint != 0) {
      visit(fingerprint);
    }
  }
}

std::size_t SeenSet::bytes() const {
  std::size_t total = slots_.size() * kWord;
  for (const Run& run : runs_) {
    total += run.sorted.bytes() + (run.index.size() + run.filter.size()) * kWord;
  }
  return total;
}

}  // namespace assay::checker
