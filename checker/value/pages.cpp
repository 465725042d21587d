#include "checker/value/pages.hpp"

#include <sys/mman.h>

#include <new>

namespace assay::checker {
namespace {

constexpr std::size_t kHugePage = std::size_t{2} << 20U;

class TableMemory final : public std::pmr::memory_resource {
  void* do_allocate(std::size_t bytes, std::size_t /*alignment*/) override {
    if (bytes < kHugePage) {
      return ::operator new(bytes);
    }
    void* block = ::operator new (bytes, std::align_val_t{kHugePage});
    madvise(block, bytes, MADV_HUGEPAGE);
    return block;
  }

  void do_deallocate(void* block, std::size_t bytes, std::size_t /*alignment*/) override {
    if (bytes < kHugePage) {
      ::operator delete(block);
    } else {
      ::operator delete (block, std::align_val_t{kHugePage});
    }
  }

  [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override {
    return this == &other;
  }
};

}  // namespace

std::pmr::memory_resource* table_memory() {
  static TableMemory memory;
  return &memory;
}

}  // namespace assay::checker
