// Breadth-first search, in rounds. The workers expand a batch of states while the set of those seen
// stands still; one thread then admits the successors in the order of (parent, step); the workers
// check the new states. So any number of workers numbers the states, and finds the first violation,
// exactly as one does.

#include <deque>
#include <unordered_map>

#include "checker/eval/primes.hpp"
#include "checker/search/crew.hpp"
#include "checker/search/seen.hpp"

namespace assay::checker {
namespace {

constexpr std::size_t kParentsInTask = 64;
constexpr std::size_t kTasksInRound = 64;

/// How a state was first reached: its parent, and which of the parent's steps led to it. For an
/// initial state, which of `Init`'s.
class Link {
 public:
  static Link initial(std::uint64_t ordinal) { return Link(kInitial | ordinal); }
  static Link step(StateNumber parent, std::uint64_t ordinal) {
    return Link(parent << kOrdinalBits | ordinal);
  }

  [[nodiscard]] bool is_initial() const { return (bits_ & kInitial) != 0; }
  [[nodiscard]] StateNumber parent() const { return bits_ >> kOrdinalBits; }
  [[nodiscard]] std::uint64_t ordinal() const {
    return bits_ & (is_initial() ? ~kInitial : (std::uint64_t{1} << kOrdinalBits) - 1);
  }

 private:
  static constexpr std::uint64_t kInitial = std::uint64_t{1} << 63U;
  static constexpr unsigned kOrdinalBits = 27;

  explicit Link(std::uint64_t bits) : bits_(bits) {}

  std::uint64_t bits_;
};

/// A successor that may be new.
struct Candidate {
  Fingerprint fingerprint;
  Link link;
  std::uint64_t generated;  ///< In its task, itself included.
  StateNumber number;       ///< Once admitted; `kOld` if it was not new.
};
constexpr StateNumber kOld = UINT64_MAX;

/// A finding in or after the state `parent`.
struct Event {
  Finding finding;
  StateNumber parent;
  State successor;  ///< Empty if the behaviour ends at `parent`.
  std::uint64_t generated;
  std::size_t candidates;  ///< How many of the task's come before it.
};

/// The expansion of some consecutive states.
struct Task {
  StateNumber first = 0;
  std::span<const Value> parents;
  Tally tally;
  std::vector<Candidate> candidates;
  std::vector<Value> rows;  ///< Those of the candidates.
  std::vector<Event> events;
};

class BreadthFirst {
 public:
  BreadthFirst(const Plan& plan, SearchResult& result)
      : plan_(plan),
        options_(plan.options),
        run_(plan.program.run),
        result_(result),
        outcome_(plan, result),
        crew_(plan),
        width_(std::max<std::size_t>(plan.width, 1)),
        is_stepwise_(plan.program.is_sequential || options_.observer != nullptr) {}

  void run() {
    try {
      if (plan_.program.is_sequential) {
        run_.behaviour = [this] { return current_behaviour(); };
      }
      search();
    } catch (const Interrupted& interrupted) {
      result_.cut = interrupted.cut;
    } catch (const std::bad_alloc&) {
      result_.cut = Cut::Memory;
    } catch (const ModelError& error) {
      outcome_.add(Finding::of(error), links_.empty() ? std::vector<State>{} : behaviour(expanded_));
    }
    if (plan_.program.is_sequential) {
      run_.behaviour = nullptr;
    }
    result_.distinct = distinct_;
    const auto distinct = static_cast<double>(distinct_);
    result_.collision_chance = std::min(1.0, distinct * distinct / 0x1p65);
    outcome_.finish(tally_, crew_.workers());
  }

 private:
  void search() {
    if (!start()) {
      return;
    }
    for (depth_ = 1; expanded_ < distinct_; ++depth_) {
      if (depth_ == options_.max_depth) {
        throw Interrupted(Cut::Depth);
      }
      for (const StateNumber level_end = distinct_; expanded_ < level_end;) {
        if (!round(level_end)) {
          return;
        }
      }
    }
  }

  /// Each of these three returns false if the search is over.
  bool start() {
    Worker& worker = crew_.first();
    bool is_over = false;
    try {
      worker.each_initial_row([&](const Value* row) {
        is_over = !admit_initial(worker, row);
        return is_over;
      });
    } catch (const EvalError& error) {
      return !outcome_.add(Finding::of(error), {});
    }
    if (!is_over && distinct_ == 0) {
      const Finding empty{Verdict::Error, {},
                          describe(plan_.program.init->span,
                                   tally_.generated == 0
                                       ? "no state satisfies the initial predicate"
                                       : "no initial state satisfies the CONSTRAINTs")};
      return !outcome_.add(empty, {});
    }
    return !is_over;
  }

  bool admit_initial(Worker& worker, const Value* row) {
    const Link link = Link::initial(tally_.generated++);
    std::vector<Finding> findings;
    initial_ = row;
    worker.context.level = 1;
    try {
      if (worker.constraints.first_false({row}) != nullptr) {
        ++tally_.pruned_by_constraints;
      } else if (admit(worker.fingerprints.of(row), link, row) == kOld) {
        return true;
      }
      worker.check(worker.invariants, Verdict::Invariant, {row}, findings);
      if (findings.empty() || options_.keep_going) {
        worker.check(worker.initial_properties, Verdict::Temporal, {row}, findings);
      }
    } catch (const EvalError& error) {
      findings.push_back(Finding::of(error));
    }
    if (tally_.generated % 1024 == 0) {
      watch();
    }
    return std::none_of(findings.begin(), findings.end(), [&](const Finding& finding) {
      return outcome_.is_news(finding) && outcome_.add(finding, {State(row, row + plan_.width)});
    });
  }

  bool round(StateNumber level_end) {
    watch();
    const std::size_t most = is_stepwise_ ? 1 : kParentsInTask * kTasksInRound * plan_.workers;
    const std::size_t count = std::min<std::size_t>(level_end - expanded_, most);
    const auto words = static_cast<std::ptrdiff_t>(count * width_);
    parents_.assign(queue_.begin(), queue_.begin() + words);
    queue_.erase(queue_.begin(), queue_.begin() + words);
    const std::size_t tasks = (count + kParentsInTask - 1) / kParentsInTask;
    tasks_.resize(std::max(tasks_.size(), tasks));
    for (std::size_t i = 0; i < tasks; ++i) {
      const std::size_t first = i * kParentsInTask;
      tasks_[i].first = expanded_ + first;
      tasks_[i].parents = std::span(parents_).subspan(
          first * width_, std::min(kParentsInTask, count - first) * width_);
    }
    crew_.run(tasks, [this](Worker& worker, std::size_t i) { expand(worker, tasks_[i]); });
    const StateNumber before = distinct_;
    const bool is_full = !admit_all(std::span(tasks_).first(tasks));
    crew_.run(tasks, [this](Worker& worker, std::size_t i) { check_new(worker, tasks_[i]); });
    if (!report(std::span(tasks_).first(tasks), before)) {
      return false;
    }
    if (is_full) {
      throw Interrupted(Cut::States);
    }
    if (options_.observer != nullptr &&
        !options_.observer->expanded(expanded_, state_of(parents_.data()), distinct_ - expanded_ - 1)) {
      throw Interrupted(Cut::Stopped);
    }
    expanded_ += count;
    return true;
  }

  void expand(Worker& worker, Task& task) {
    task.tally = {};
    task.candidates.clear();
    task.rows.clear();
    task.events.clear();
    StateNumber number = task.first;
    for (std::size_t at = 0; at < task.parents.size(); at += width_) {
      expand_state(worker, task, number++, &task.parents[at]);
      if (!task.events.empty() && !options_.keep_going) {
        return;
      }
    }
  }

  void expand_state(Worker& worker, Task& task, StateNumber number, const Value* row) {
    std::vector<Finding> findings;
    worker.context.level = static_cast<std::int64_t>(depth_);
    worker.moves.clear();
    try {
      worker.steps.move_to(row);
      worker.steps.find(0, worker.steps.pieces(), worker.moves);
      worker.check_progress(row, findings);
    } catch (const EvalError& error) {
      findings.push_back(Finding::of(error));
    }
    worker.fingerprints.move_to(row);
    for (std::size_t i = 0; i < worker.moves.size(); ++i) {
      follow(worker, task, Link::step(number, i), row);
    }
    for (Finding& finding : findings) {
      task.events.push_back(
          {std::move(finding), number, {}, task.tally.generated, task.candidates.size()});
    }
  }

  /// Takes one step from `row`.
  void follow(Worker& worker, Task& task, Link link, const Value* row) {
    const Move move = worker.moves[link.ordinal()];
    Value* next = worker.next.data();
    if (!worker.steps.take(move, next)) {
      ++task.tally.pruned_by_budgets;
      return;
    }
    ++task.tally.generated;
    if (options_.count_actions) {
      task.tally.count_actions(move);
    }
    std::vector<Finding>& findings = worker.findings;
    try {
      if (!offer(worker, task, move, link, row)) {
        ++task.tally.pruned_by_constraints;
        check_state(worker, next, findings);
      }
      worker.check(worker.action_properties, Verdict::Action, {row, next}, findings);
    } catch (const EvalError& error) {
      findings.push_back(Finding::of(error));
    }
    for (Finding& finding : findings) {
      task.events.push_back({std::move(finding), link.parent(), State(next, next + plan_.width),
                             task.tally.generated, task.candidates.size()});
    }
    findings.clear();
  }

  /// Makes the worker's `next` a candidate unless it is known to be old. False if it is out of
  /// bounds.
  bool offer(Worker& worker, Task& task, Move move, Link link, const Value* row) {
    const Value* next = worker.next.data();
    // A state that has been seen is in bounds, unless a VIEW hides what the constraints read.
    const bool must_bound = is_stepwise_ || plan_.program.view;
    if (must_bound && !worker.in_bounds(row, next)) {
      return false;
    }
    const Fingerprint fingerprint = worker.fingerprints.after(move, next);
    if (options_.observer == nullptr && seen_.contains(fingerprint)) {
      return must_bound || worker.action_constraints.first_false({row, next}) == nullptr;
    }
    if (!must_bound && !worker.in_bounds(row, next)) {
      return false;
    }
    task.candidates.push_back({fingerprint, link, task.tally.generated, kOld});
    task.rows.insert(task.rows.end(), next, next + width_);
    return true;
  }

  void check_state(Worker& worker, const Value* row, std::vector<Finding>& findings) {
    const Scoped level(worker.context.level, static_cast<std::int64_t>(depth_) + 1);
    if (is_stepwise_) {
      successor_ = row;
    }
    worker.check(worker.invariants, Verdict::Invariant, {row}, findings);
    if (is_stepwise_) {
      successor_ = nullptr;
    }
  }

  /// False if the limit on states was passed.
  bool admit_all(std::span<Task> tasks) {
    constexpr std::size_t kAhead = 8;
    for (Task& task : tasks) {
      for (std::size_t i = 0; i < task.candidates.size(); ++i) {
        seen_.prefetch(task.candidates[std::min(i + kAhead, task.candidates.size() - 1)].fingerprint);
        Candidate& candidate = task.candidates[i];
        if (options_.max_states != 0 && distinct_ == options_.max_states && !seen_.contains(candidate.fingerprint)) {
          std::erase_if(task.events, [i](const Event& event) { return event.candidates > i; });
          task.tally.generated = candidate.generated;
          for (Task& later : tasks.subspan(&task - tasks.data() + 1)) {
            later = {};
          }
          return false;
        }
        const Value* row = &task.rows[i * width_];
        candidate.number = admit(candidate.fingerprint, candidate.link, row);
        if (options_.observer != nullptr) {
          options_.observer->edge(expanded_, numbers_[candidate.fingerprint],
                                  state_of(parents_.data()), state_of(row));
        }
      }
    }
    return true;
  }

  /// The number of the state, or `kOld`.
  StateNumber admit(Fingerprint fingerprint, Link link, const Value* row) {
    if (options_.max_states != 0 && distinct_ == options_.max_states && !seen_.contains(fingerprint)) {
      throw Interrupted(Cut::States);
    }
    if (!seen_.insert(fingerprint)) {
      return kOld;
    }
    links_.push_back(link);
    result_.depth = depth_ + 1;
    if (result_.depth != options_.max_depth) {
      queue_.insert(queue_.end(), row, row + width_);
    }
    if (plan_.program.is_sequential) {
      kept_.emplace_back(row, row + plan_.width);
      publish(distinct_ + 1);
    }
    if (options_.observer != nullptr) {
      numbers_[fingerprint] = distinct_;
      options_.observer->state(distinct_, state_of(row),
                               link.is_initial() ? std::nullopt : std::optional(link.parent()));
    }
    return distinct_++;
  }

  void check_new(Worker& worker, Task& task) {
    std::vector<Finding> findings;
    std::vector<Event> events;
    for (std::size_t i = 0; i < task.candidates.size(); ++i) {
      const Candidate& candidate = task.candidates[i];
      const Value* row = &task.rows[i * width_];
      try {
        if (candidate.number != kOld) {
          check_state(worker, row, findings);
        }
      } catch (const EvalError& error) {
        findings.push_back(Finding::of(error));
      }
      for (Finding& finding : findings) {
        events.push_back({std::move(finding), candidate.link.parent(), State(row, row + plan_.width),
                          candidate.generated, i + 1});
      }
      findings.clear();
      if (!events.empty() && !options_.keep_going) {
        break;
      }
    }
    if (!events.empty()) {
      // A state's invariants are checked before the action properties of the step to it.
      task.events.insert(task.events.begin(), events.begin(), events.end());
      std::stable_sort(task.events.begin(), task.events.end(),
                       [](const Event& a, const Event& b) { return a.generated < b.generated; });
    }
  }

  /// Adds up the tasks, as far as the first finding that ends the search.
  bool report(std::span<const Task> tasks, StateNumber distinct) {
    const auto new_among = [](const Task& task, std::size_t count) {
      return std::count_if(task.candidates.begin(),
                           task.candidates.begin() + static_cast<std::ptrdiff_t>(count),
                           [](const Candidate& candidate) { return candidate.number != kOld; });
    };
    for (const Task& task : tasks) {
      const std::uint64_t generated = tally_.generated;
      tally_.add(task.tally);
      for (const Event& event : task.events) {
        if (outcome_.is_news(event.finding) && outcome_.add(event.finding, behaviour(event))) {
          tally_.generated = generated + event.generated;
          distinct_ = distinct + new_among(task, event.candidates);
          result_.depth = depth_of(distinct_ - 1);
          return false;
        }
      }
      distinct += new_among(task, task.candidates.size());
    }
    return true;
  }

  [[nodiscard]] std::uint64_t depth_of(StateNumber number) const {
    std::uint64_t depth = 1;
    for (; !links_[number].is_initial(); number = links_[number].parent()) {
      ++depth;
    }
    return depth;
  }

  /// Reports progress, and throws `Interrupted` at a limit.
  void watch() {
    if (plan_.program.is_sequential) {
      publish(distinct_);
      if (run_.exit) {
        throw Interrupted(Cut::Stopped);
      }
    }
    plan_.check_limits();
    if (options_.max_memory != 0 && bytes() > options_.max_memory) {
      throw Interrupted(Cut::Memory);
    }
    if (const double seconds = plan_.seconds(); options_.progress && seconds >= reported_ + 1) {
      reported_ = seconds;
      options_.progress({result_.depth, distinct_, tally_.generated, distinct_ - expanded_, seconds});
    }
  }

  /// Updates what `TLCGet` reads.
  void publish(std::uint64_t distinct) {
    run_.distinct = distinct;
    run_.generated = tally_.generated;
    run_.queue = distinct - std::min(distinct, expanded_ + (depth_ == 0 ? 0 : 1));
    run_.diameter = result_.depth;
  }

  [[nodiscard]] std::size_t bytes() const {
    return plan_.program.store.bytes() + crew_.bytes() + seen_.bytes() * 3 / 2 +
           (queue_.size() + links_.size() + kept_.size() * width_) * sizeof(Value);
  }

  [[nodiscard]] StateView state_of(const Value* row) const { return {row, plan_.variables}; }

  std::vector<State> behaviour(const Event& event) {
    std::vector<State> rows = behaviour(event.parent);
    if (!event.successor.empty()) {
      rows.push_back(event.successor);
    }
    return rows;
  }

  std::vector<State> current_behaviour() {
    std::vector<State> rows = depth_ == 0 ? std::vector<State>{} : behaviour(expanded_);
    if (const Value* last = depth_ == 0 ? initial_ : successor_) {
      rows.emplace_back(last, last + plan_.width);
    }
    return rows;
  }

  /// The rows that lead to a state, found by taking the same steps again.
  std::vector<State> behaviour(StateNumber number) {
    std::vector<StateNumber> numbers{number};
    while (!links_[numbers.back()].is_initial()) {
      numbers.push_back(links_[numbers.back()].parent());
    }
    std::vector<State> rows;
    std::for_each(numbers.rbegin(), numbers.rend(), [&](StateNumber next) {
      rows.push_back(kept_.empty() ? replay(links_[next], rows) : kept_[next]);
    });
    return rows;
  }

  State replay(Link link, const std::vector<State>& rows) {
    Worker& worker = crew_.first();
    const Scoped<std::function<void()>> unlimited(worker.context.poll, nullptr);
    State next(width_);
    if (link.is_initial()) {
      std::uint64_t ordinal = 0;
      worker.each_initial_row([&](const Value* row) {
        std::copy_n(row, plan_.width, next.begin());
        return ordinal++ == link.ordinal();
      });
      return next;
    }
    worker.moves.clear();
    worker.steps.move_to(rows.back().data());
    for (std::size_t piece = 0; worker.moves.size() <= link.ordinal(); ++piece) {
      try {
        worker.steps.find(piece, piece + 1, worker.moves);
      } catch (const EvalError&) {
        break;  // The step came before the error.
      }
    }
    worker.steps.take(worker.moves.at(link.ordinal()), next.data());
    return next;
  }

  const Plan& plan_;
  const SearchOptions& options_;
  Run& run_;
  SearchResult& result_;
  Outcome outcome_;
  Crew crew_;
  std::size_t width_;
  bool is_stepwise_;  ///< Whether a round expands one state.

  SeenSet seen_;
  std::deque<Link> links_;
  std::deque<Value> queue_;
  std::vector<Value> parents_;
  std::vector<Task> tasks_;
  Tally tally_;
  StateNumber distinct_ = 0, expanded_ = 0;
  std::uint64_t depth_ = 0;  ///< Of the states being expanded.
  double reported_ = 0;

  std::unordered_map<Fingerprint, StateNumber> numbers_;  ///< Only for an observer.
  std::vector<State> kept_;  ///< Every state, if steps might not come out the same again.
  const Value* initial_ = nullptr;
  const Value* successor_ = nullptr;
};

}  // namespace

void search_breadth_first(const Plan& plan, SearchResult& result) {
  BreadthFirst(plan, result).run();
}

}  // namespace assay::checker
