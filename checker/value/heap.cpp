#include "checker/value/heap.hpp"

#include <algorithm>

namespace assay::checker {

Value Heap::make_range(std::size_t size) {
  Object* range = make(Kind::Set, size);
  for (std::uint32_t i = 0; i < size; ++i) {
    range->items()[i] = Value::small(i + 1);
  }
  return ranges_[size] = store_->intern(Value::temporary(range));
}

void Heap::grow(std::size_t bytes) {
  constexpr std::size_t kChunkBytes = std::size_t{256} << 10U;
  if (at_.chunks == chunks_.size()) {
    chunks_.emplace_back();
  }
  Chunk& chunk = chunks_[at_.chunks];
  if (chunk.size < bytes) {
    const std::size_t size = std::max(bytes, kChunkBytes);
    if (bytes_ - chunk.size + size > kMaxHeapBytes) {
      throw ValueError("one evaluation needs more than 2 GB for its values");
    }
    bytes_ += size - chunk.size;
    // NOLINTNEXTLINE(*-avoid-c-arrays)
    chunk = {std::make_unique_for_overwrite<std::byte[]>(size), size};
  }
  at_ = {at_.chunks + 1, chunk.begin(), chunk.end()};
}

}  // namespace assay::checker
