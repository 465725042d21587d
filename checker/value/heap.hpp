#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <new>
#include <vector>

#include "checker/value/store.hpp"
#include "checker/value/value.hpp"

namespace assay::checker {

/// The most elements that a set or a function may list.
inline constexpr std::size_t kMaxElements = 1'000'000;
/// The most memory that the temporary values of one evaluation may take.
inline constexpr std::size_t kMaxHeapBytes = std::size_t{2} << 30U;

/// Where one thread makes temporary values. They last until `release` or `clear`, unless interned.
class Heap {
 public:
  struct Mark {
    std::size_t chunks = 0;
    std::byte* top = nullptr;
    std::byte* end = nullptr;
  };

  explicit Heap(ValueStore& store) : store_(&store) {}

  [[nodiscard]] ValueStore& store() const { return *store_; }

  /// An object with room for `size` items, which the caller fills. It may lower the size after.
  /// Throws `ValueError` past `kMaxHeapBytes`.
  Object* make(Kind kind, std::size_t size, Value domain = {}) {
    const std::size_t bytes = sizeof(Object) + size * sizeof(Value);
    if (static_cast<std::size_t>(at_.end - at_.top) < bytes) [[unlikely]] {
      grow(bytes);
    }
    auto* object = new (at_.top)
        Object{.domain = domain, .size = static_cast<std::uint32_t>(size), .kind = kind};
    at_.top += bytes;
    return object;
  }

  Value integer(std::int64_t number) {
    return Value::fits_inline(number) ? Value::small(number) : store_->integer(number);
  }

  /// `1..size` for a size below `kShortRanges`, interned.
  Value one_to(std::size_t size) { return ranges_[size] ? ranges_[size] : make_range(size); }
  static constexpr std::size_t kShortRanges = 64;

  [[nodiscard]] Mark mark() const { return at_; }
  /// Frees all that was made since `mark`.
  void release(const Mark& mark) { at_ = mark; }
  void clear() { at_ = chunks_.empty() ? Mark{} : Mark{1, chunks_[0].begin(), chunks_[0].end()}; }

 private:
  struct Chunk {
    std::unique_ptr<std::byte[]> memory;  // NOLINT(*-avoid-c-arrays)
    std::size_t size = 0;

    [[nodiscard]] std::byte* begin() const { return memory.get(); }
    [[nodiscard]] std::byte* end() const { return memory.get() + size; }
  };

  void grow(std::size_t bytes);
  Value make_range(std::size_t size);

  ValueStore* store_;
  Mark at_;
  std::vector<Chunk> chunks_;
  std::size_t bytes_ = 0;
  std::array<Value, kShortRanges> ranges_;
};

}  // namespace assay::checker
