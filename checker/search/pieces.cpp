#include "checker/search/pieces.hpp"

namespace assay::checker {
namespace {

/// Copies `row` over `last`, and returns the variables in which they differed.
std::uint64_t changes(std::vector<Value>& last, const Value* row) {
  std::uint64_t changed = 0;
  for (std::size_t i = 0; i < last.size(); ++i) {
    changed |= last[i] != row[i] ? variable_bit(i) : 0;
    last[i] = row[i];
  }
  return changed;
}

}  // namespace

Pieces::Pieces(Context& context, std::span<const Predicate> predicates, Splitter::At at, Memo memo,
               std::size_t max_bytes)
    : context_(context),
      memo_(memo),
      max_bytes_(max_bytes),
      last_now_(context.variables),
      last_next_(context.variables) {
  splitter_.at = at;
  for (const Predicate& predicate : predicates) {
    context.begin(nullptr, nullptr);
    const Definition& definition = *predicate.definition;
    definition.body->split(context, splitter_.allocate(definition.frame_size), splitter_);
    memories_.resize(size(), {&predicate});
  }
  results_.resize(size());
  reads_.resize(size(), kEverything);
  stale_.resize(size(), kEverything);
}

void Pieces::move_to(const Rows& rows) {
  rows_ = rows;
  const std::uint64_t changed =
      changes(last_now_, rows.now) | (rows.next == nullptr ? 0 : changes(last_next_, rows.next));
  for (std::uint64_t& stale : stale_) {
    stale |= changed;
  }
}

Words Pieces::remember(std::size_t index, bool is_known) {
  Memory& memory = memories_[index];
  if (context_.impure || memo_ == Memo::Off) {
    return memory.computed;
  }
  if (!is_known) {
    memory.computed.push_back(context_.reads);
    bytes_ -= memory.table.bytes();
    memory.table.add(rows_, context_.variables, context_.reads, memory.computed, bytes_ > max_bytes_);
    bytes_ += memory.table.bytes();
    memory.computed.pop_back();
  }
  return keep(index, context_.reads, memory.computed);
}

void Pieces::verify(std::size_t index, bool was_remembered, Words remembered) const {
  const auto& computed = memories_[index].computed;
  if (was_remembered &&
      !std::equal(computed.begin(), computed.end(), remembered.begin(), remembered.end())) {
    throw EvalError((*this)[index].node->span,
                    "a remembered result of this differs from a new one, which is a fault in Assay");
  }
}

void Pieces::add_callers(EvalError& error, const Piece& piece) {
  std::for_each(piece.calls.rbegin(), piece.calls.rend(),
                [&](const Piece::Call& call) { error.passed(*call.definition, call.span); });
}

const Predicate* Checks::search(const Rows& rows, const Predicate* after) {
  pieces_.move_to(rows);
  const auto compute = [&](const Piece& piece, std::vector<std::uint64_t>& words) {
    context_.begin(rows.now, rows.next);
    if (!piece.node->holds(context_, piece.frame)) {
      words.push_back(0);
    }
  };
  for (std::size_t i = 0; i < pieces_.size(); ++i) {
    if ((after == nullptr || &pieces_.predicate_of(i) > after) &&
        !pieces_.result(i, compute).empty()) {
      return &pieces_.predicate_of(i);
    }
  }
  return nullptr;
}

}  // namespace assay::checker
