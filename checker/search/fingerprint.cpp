#include "checker/search/fingerprint.hpp"

namespace assay::checker {
namespace {

std::uint64_t weight_of(std::size_t column) { return scramble(column + 0x51ed27ULL) | 1U; }

}  // namespace

Fingerprinter::Fingerprinter(const Plan& plan, Context& context)
    : plan_(plan),
      context_(context),
      row_(plan.width, Value::small(0)),
      row_sums_(std::max<std::size_t>(plan.program.store.symmetry_size(), 1)) {
  std::vector<std::uint32_t> shown;
  const auto& view = plan.program.view;
  if (view && !view->definition->body->list_variables(shown)) {
    view_ = view->definition;
    shown.clear();
  }
  for (std::size_t column = 0; column < plan.width; ++column) {
    const bool counts = !view || column >= plan.variables ||
                        std::find(shown.begin(), shown.end(), column) != shown.end();
    weights_.push_back(counts ? weight_of(column) : 0);
    add(row_sums_, weights_[column], row_[column]);
  }
  sums_ = row_sums_;
}

inline void Fingerprinter::add(std::vector<std::uint64_t>& sums, std::uint64_t weight,
                               Value value) const {
  if (value.is_small() || value.is_boolean() || value.object().images == nullptr) {
    const std::uint64_t term = weight * value.hash();
    for (std::uint64_t& sum : sums) {
      sum += term;
    }
    return;
  }
  const std::uint64_t* image = value.object().images;
  for (std::uint64_t& sum : sums) {
    sum += weight * *image++;
  }
}

inline void Fingerprinter::replace(std::vector<std::uint64_t>& sums, std::size_t column,
                                   Value before, Value after) const {
  if (before != after) {
    add(sums, weights_[column], after);
    add(sums, -weights_[column], before);
  }
}

void Fingerprinter::move_to(const Value* row) {
  for (std::size_t column = 0; column < row_.size(); ++column) {
    replace(row_sums_, column, row_[column], row[column]);
    row_[column] = row[column];
  }
}

Fingerprint Fingerprinter::after(Move move, const Value* next) {
  std::copy(row_sums_.begin(), row_sums_.end(), sums_.begin());
  for (std::size_t i = 0; i < move.size(); ++i) {
    replace(sums_, move.variable(i), row_[move.variable(i)], move.value(i));
  }
  for (std::size_t column = plan_.variables; column < plan_.width; ++column) {
    replace(sums_, column, row_[column], next[column]);
  }
  return finish(next);
}

Fingerprint Fingerprinter::of(const Value* row) {
  move_to(row);
  sums_ = row_sums_;
  return finish(row);
}

Fingerprint Fingerprinter::finish(const Value* row) {
  if (view_ != nullptr) {
    context_.begin(row, nullptr);
    add(sums_, weight_of(plan_.width), view_->body->located([&] {
      return plan_.program.store.intern(value_of(context_, *view_));
    }));
  }
  Fingerprint fingerprint = 0;
  for (const std::uint64_t sum : sums_) {
    fingerprint += scramble(sum);
  }
  return fingerprint == 0 ? 1 : fingerprint;
}

}  // namespace assay::checker
