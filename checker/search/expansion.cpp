#include "checker/search/expansion.hpp"

#include "checker/eval/primes.hpp"

namespace assay::checker {
namespace {

void check_state(Worker& worker, const Value* row, std::uint64_t depth) {
  const Scoped level(worker.context.level, static_cast<std::int64_t>(depth));
  const Scoped checked(worker.checked, row);
  worker.check(worker.invariants, Verdict::Invariant, {row}, worker.findings);
}

/// Asks for the values of the row after next, and for the parts of those of the next row, wherever
/// they differ from the row before. `rows` starts at the current one.
void prefetch_values(std::span<const Value> rows, std::size_t stride) {
  constexpr std::size_t kParts = 8;
  for (std::size_t at = stride; at < std::min(rows.size(), 3 * stride); ++at) {
    const Value value = rows[at];
    if (value == rows[at - stride] || !value.is_compound()) {
      continue;
    }
    if (at >= 2 * stride) {
      __builtin_prefetch(&value.object());
      __builtin_prefetch(value.object().items() + 2);
      continue;
    }
    for (const Value part : value.elements().first(std::min(value.size(), kParts))) {
      __builtin_prefetch(std::bit_cast<const char*>(part.bits()) + sizeof(Object));
    }
  }
}

class Expander {
 public:
  Expander(Worker& worker, const Explored& explored, Expansion& out)
      : worker_(worker),
        plan_(worker.plan),
        explored_(explored),
        out_(out),
        next_(worker.next.data()),
        is_plain_(!plan_.program.is_sequential && plan_.options.observer == nullptr &&
                  !plan_.program.view && !plan_.tracks_actions),
        checks_steps_(!plan_.program.action_constraints.empty() ||
                      !plan_.program.action_properties.empty()) {}

  void expand(StateNumber number, const Value* row) {
    row_ = row;
    std::vector<Finding> findings;
    worker_.context.level = static_cast<std::int64_t>(explored_.depth);
    worker_.moves.clear();
    try {
      worker_.steps.move_to(row);
      worker_.steps.find(0, worker_.steps.pieces(), worker_.moves);
      worker_.check_progress(row, findings);
    } catch (const EvalError& error) {
      findings.push_back(Finding::of(error));
    }
    worker_.fingerprints.move_to(row);
    if (is_plain_) {
      fingerprint_all();
    }
    for (std::size_t i = 0; i < worker_.moves.size(); ++i) {
      if (is_plain_ && !checks_steps_ && explored_.seen.contains(fingerprints_[i])) {
        ++out_.tally.generated;
      } else {
        follow(Link::step(number, i));
      }
    }
    add_events(findings, number, {});
  }

 private:
  /// Asks for all the table's lines at once, rather than wait for each.
  void fingerprint_all() {
    fingerprints_.clear();
    for (const Move move : worker_.moves) {
      explored_.seen.prefetch(fingerprints_.emplace_back(worker_.fingerprints.after(move, row_)));
    }
  }

  void follow(Link link) {
    const Move move = worker_.moves[link.ordinal()];
    if (!worker_.steps.take(move, next_)) {
      ++out_.tally.pruned_by_budgets;
      return;
    }
    ++out_.tally.generated;
    if (plan_.options.count_actions) {
      out_.tally.count_actions(move);
    }
    try {
      if (!offer(move, link)) {
        ++out_.tally.pruned_by_constraints;
        check_state(worker_, next_, explored_.depth + 1);
      }
      worker_.check(worker_.action_properties, Verdict::Action, {row_, next_}, worker_.findings);
    } catch (const EvalError& error) {
      worker_.findings.push_back(Finding::of(error));
    }
    add_events(worker_.findings, link.parent(), {next_, plan_.width});
  }

  /// Makes `next_` a candidate unless it is known to be old. False if it is out of bounds.
  bool offer(Move move, Link link) {
    // A state that has been seen is in bounds, unless the constraints read what a VIEW hides.
    const bool bounds_first = !is_plain_;
    if (bounds_first && !worker_.in_bounds(row_, next_)) {
      return false;
    }
    const Fingerprint fingerprint =
        is_plain_ ? fingerprints_[link.ordinal()] : worker_.fingerprints.after(move, next_);
    if (plan_.options.observer == nullptr && explored_.seen.contains(fingerprint)) {
      return bounds_first || worker_.action_constraints.first_false({row_, next_}) == nullptr;
    }
    if (!bounds_first && !worker_.in_bounds(row_, next_)) {
      return false;
    }
    out_.candidates.push_back({fingerprint, link, out_.tally.generated});
    out_.rows.insert(out_.rows.end(), next_, next_ + plan_.stride);
    return true;
  }

  void add_events(std::vector<Finding>& findings, StateNumber parent, StateView successor) {
    for (Finding& finding : findings) {
      out_.events.push_back({std::move(finding), parent, State(successor.begin(), successor.end()),
                             out_.tally.generated, out_.candidates.size()});
    }
    findings.clear();
  }

  Worker& worker_;
  const Plan& plan_;
  const Explored& explored_;
  Expansion& out_;
  const Value* row_ = nullptr;
  Value* next_;
  bool is_plain_;  ///< A fingerprint needs only the move, and an old state needs nothing more.
  bool checks_steps_;
  std::vector<Fingerprint> fingerprints_;
};

}  // namespace

void Expansion::expand(Worker& worker, const Explored& explored) {
  tally = {};
  candidates.clear();
  rows.clear();
  events.clear();
  Expander expander(worker, explored, *this);
  StateNumber number = first;
  for (std::size_t at = 0;
       at < parents.size() && (events.empty() || worker.plan.options.keep_going);
       at += worker.plan.stride) {
    prefetch_values(parents.subspan(at), worker.plan.stride);
    expander.expand(number++, &parents[at]);
  }
}

void Expansion::check_new(Worker& worker, std::uint64_t depth) {
  const Plan& plan = worker.plan;
  std::vector<Event> found;
  for (std::size_t i = 0; i < candidates.size() && (found.empty() || plan.options.keep_going);
       ++i) {
    const Value* row = &rows[i * plan.stride];
    try {
      if (candidates[i].is_new) {
        check_state(worker, row, depth);
      }
    } catch (const EvalError& error) {
      worker.findings.push_back(Finding::of(error));
    }
    for (Finding& finding : worker.findings) {
      found.push_back({std::move(finding), candidates[i].link.parent(),
                       State(row, row + plan.width), candidates[i].generated, i + 1});
    }
    worker.findings.clear();
  }
  if (!found.empty()) {
    // A state's invariants are checked before the action properties of the step to it.
    events.insert(events.begin(), found.begin(), found.end());
    std::stable_sort(events.begin(), events.end(),
                     [](const Event& a, const Event& b) { return a.generated < b.generated; });
  }
}

std::uint64_t Expansion::new_among(std::size_t count) const {
  return std::count_if(candidates.begin(), candidates.begin() + static_cast<std::ptrdiff_t>(count),
                       [](const Candidate& candidate) { return candidate.is_new; });
}

}  // namespace assay::checker
