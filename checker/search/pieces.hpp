#pragma once

#include <algorithm>
#include <vector>

#include "checker/eval/program.hpp"
#include "checker/search/memo.hpp"
#include "checker/search/search.hpp"

namespace assay::checker {

/// Predicates cut into pieces, each of which remembers its results by what it read. They belong to
/// one thread.
///
/// States that are evaluated one after another are mostly siblings and differ in few variables, so
/// a piece that read none of those keeps its last result without even a lookup.
class Pieces {
 public:
  Pieces(Context& context, std::span<const Predicate> predicates, Splitter::At at, Memo memo,
         std::size_t max_bytes);

  [[nodiscard]] std::size_t size() const { return splitter_.pieces.size(); }
  [[nodiscard]] const Piece& operator[](std::size_t index) const { return splitter_.pieces[index]; }
  [[nodiscard]] const Predicate& predicate_of(std::size_t index) const {
    return *memories_[index].predicate;
  }
  [[nodiscard]] std::size_t bytes() const { return bytes_; }

  /// Results are for these rows from now on; they must stay as they are meanwhile.
  void move_to(const Rows& rows);

  /// The result of a piece, valid until it is next asked for. If it is not known, `compute(piece,
  /// words)` begins the context, evaluates the piece and appends the result to `words`.
  template <class Compute>
  Words result(std::size_t index, Compute compute) {
    if ((stale_[index] & reads_[index]) == 0 && memo_ == Memo::On) {
      return results_[index];
    }
    return find_or_compute(index, compute);
  }

  /// What a `compute` that threw had appended.
  [[nodiscard]] Words partial_result(std::size_t index) const { return memories_[index].computed; }

 private:
  /// As `reads_` and `stale_`, it marks a piece that has no result to keep.
  static constexpr std::uint64_t kEverything = ~std::uint64_t{0};

  struct Memory {
    const Predicate* predicate = nullptr;
    MemoTable table{};
    std::vector<std::uint64_t> computed{};
  };

  /// A stored result ends with what was read to compute it.
  template <class Compute>
  [[gnu::noinline]] Words find_or_compute(std::size_t index, Compute& compute) {
    Memory& memory = memories_[index];
    Words stored;
    const bool is_known = memo_ != Memo::Off && memory.table.find(rows_, stored);
    if (is_known && memo_ == Memo::On) {
      return keep(index, stored.back(), stored.first(stored.size() - 1));
    }
    std::vector<std::uint64_t> expected;
    const bool is_kept = (stale_[index] & reads_[index]) == 0;
    if (memo_ == Memo::Verify && is_kept) {
      expected.assign(results_[index].begin(), results_[index].end());
    }
    stale_[index] = reads_[index] = kEverything;
    memory.computed.clear();
    try {
      compute((*this)[index], memory.computed);
    } catch (EvalError& error) {
      add_callers(error, (*this)[index]);
      throw;
    }
    if (memo_ == Memo::Verify) {
      verify(index, is_kept, expected);
      verify(index, is_known, stored.first(is_known ? stored.size() - 1 : 0));
    }
    return remember(index, is_known);
  }

  Words keep(std::size_t index, std::uint64_t reads, Words result) {
    stale_[index] = 0;
    reads_[index] = reads;
    return results_[index] = result;
  }

  Words remember(std::size_t index, bool is_known);
  void verify(std::size_t index, bool was_remembered, Words remembered) const;
  static void add_callers(EvalError& error, const Piece& piece);

  Context& context_;
  Memo memo_;
  std::size_t max_bytes_;
  std::size_t bytes_ = 0;
  Splitter splitter_;
  Rows rows_;
  std::vector<Value> last_now_, last_next_;
  /// For each piece: its last result, what that read, and what has changed since.
  std::vector<Words> results_;
  std::vector<std::uint64_t> reads_, stale_;
  std::vector<Memory> memories_;
};

/// State or action predicates that must all hold.
class Checks {
 public:
  Checks(Context& context, std::span<const Predicate> predicates, Memo memo, std::size_t max_bytes)
      : context_(context),
        pieces_(context, predicates, Splitter::At::Conjunctions, memo, max_bytes) {}

  /// The first predicate after `after` that is false, or null. Throws `EvalError`.
  const Predicate* first_false(const Rows& rows, const Predicate* after = nullptr) {
    return pieces_.size() == 0 ? nullptr : search(rows, after);
  }

  [[nodiscard]] std::size_t bytes() const { return pieces_.bytes(); }

 private:
  const Predicate* search(const Rows& rows, const Predicate* after);

  Context& context_;
  Pieces pieces_;
};

}  // namespace assay::checker
