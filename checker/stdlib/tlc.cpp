// TLC, TLCExt and Randomization.

#include <algorithm>
#include <array>
#include <unordered_set>

#include "checker/eval/program.hpp"
#include "checker/stdlib/natives.hpp"

namespace assay::checker {
namespace {

using Trait = Native::Trait;

Value number(const Arguments& a, std::uint64_t count) {
  return a.heap().integer(static_cast<std::int64_t>(count));
}

void print_line(const Arguments& a, const std::string& line) {
  Program& program = a.context.program;
  if (program.options.print && !program.options.confined && program.replays == 0) {
    const std::lock_guard lock(program.mutex);
    program.options.print(line);
  }
}

Value print(const Arguments& a) {
  const Value shown = a[0];
  const Value result = a[1];
  print_line(a, to_string(shown) + "  " + to_string(result));
  return result;
}

Value print_true(const Arguments& a) {
  print_line(a, to_string(a[0]));
  return Value::boolean(true);
}

Value assertion(const Arguments& a) {
  if (!to_boolean(a[0])) {
    throw EvalError(a.nodes[0]->span, "this assertion is false: " + to_string(a[1], 2000),
                    Fault::Assertion);
  }
  return Value::boolean(true);
}

/// The checker's messages are not TLC's, so any error will do.
Value assert_error(const Arguments& a) {
  try {
    a.heap().store().intern(a[1]);
    return Value::boolean(false);
  } catch (const EvalError&) {
    return Value::boolean(true);
  }
}

template <class Duration>
std::uint64_t seconds_in(Duration duration) {
  return std::chrono::duration_cast<std::chrono::seconds>(duration).count();
}

Value time_now(const Arguments& a) {
  return number(a, seconds_in(std::chrono::system_clock::now().time_since_epoch()));
}

Value statistics(const Arguments& a) {
  const Run& run = a.context.program.run;
  return record_of(
      a.heap(),
      {{"distinct", number(a, run.distinct)},
       {"generated", number(a, run.generated)},
       {"queue", number(a, run.queue)},
       {"diameter", number(a, run.diameter)},
       {"traces", number(a, run.behaviours)},
       {"worker", Value::small(0)},
       {"duration", number(a, seconds_in(std::chrono::steady_clock::now() - run.start))}});
}

Value named_reading(const Arguments& a, Value name) {
  const Run& run = a.context.program.run;
  if (name.text() == "level") {
    return Value::small(a.context.level + (a.context.primed ? 1 : 0));
  }
  if (name.text() == "config") {
    return record_of(a.heap(), {{"mode", a.string(run.simulating ? "simulate" : "bfs")},
                                {"deadlock", Value::boolean(run.check_deadlock)},
                                {"worker", Value::small(1)},
                                {"depth", Value::small(run.depth_limit)},
                                {"seed", a.string(std::to_string(run.seed))}});
  }
  if (name.text() == "stats") {
    return statistics(a);
  }
  return a.heap().store().intern(statistics(a)).at(name);
}

/// A register or a reading, or no value.
Value reading(const Arguments& a, Value key) {
  if (key.kind() == Kind::String) {
    const std::string_view name = key.text();
    if (const Run& run = a.context.program.run; name == "queue") {
      return number(a, run.queue);
    }
    if (!name.starts_with("s:")) {
      return named_reading(a, key);
    }
  }
  const auto& registers = a.context.program.run.registers;
  const auto found = registers.find(key.bits());
  return found == registers.end() ? Value{} : found->second;
}

Value get(const Arguments& a) {
  const Value key = a[0];
  const Value result = reading(a, key);
  if (!result) {
    throw ValueError(
        "TLCGet(" + to_string(key) + ") " +
        (key.is_small() ? "has not been set" : "has not been set, or is not supported"));
  }
  return result;
}

Value get_or_default(const Arguments& a) {
  const Value result = reading(a, a[0]);
  return result ? result : a[1];
}

Value set(const Arguments& a) {
  const Value key = a[0];
  const Value value = a.heap().store().intern(a[1]);
  Run& run = a.context.program.run;
  if (key.is_small() || to_text(key).starts_with("s:")) {
    run.registers[key.bits()] = value;
  } else if (key.text() == "exit") {
    run.exit = run.exit || to_boolean(value);
  } else if (key.text() != "pause") {
    throw ValueError("TLCSet(" + to_string(key) + ", ...) is not supported");
  }
  return Value::boolean(true);
}

/// Remembering matters only where evaluating again would have an effect.
Value cache(const Arguments& a) {
  Program& program = a.context.program;
  if (!program.is_sequential || a.nodes[0]->level != Level::Constant) {
    return a[0];
  }
  Value& known = program.run.cached[{a.nodes[0], program.store.intern(a[1]).bits()}];
  if (!known) {
    known = program.store.intern(a[0]);
  }
  return known;
}

Value permutations(const Arguments& a) {
  const Value set = a[0];
  std::vector<Value> images(listed(set).begin(), listed(set).end());
  std::vector<Value> all;
  do {
    Object* function = new_function(a.heap(), set);
    std::copy(images.begin(), images.end(), function->items());
    all.push_back(Value::temporary(function));
    check_count(all.size());
  } while (std::next_permutation(images.begin(), images.end(),
                                 [](Value x, Value y) { return compare(x, y) < 0; }));
  return make_set(a.heap(), all);
}

Value random_member(const Arguments& a, Value set);

/// Fills `function` with a random member of `set_at(index)` at each key.
template <class SetAt>
Value random_function(const Arguments& a, Object* function, SetAt set_at) {
  for (std::size_t i = 0; i < function->size; ++i) {
    function->items()[i] = random_member(a, set_at(i));
  }
  return Value::temporary(function);
}

/// Each element is kept with the chance `expected / count`.
Value random_part(const Arguments& a, Value set, std::uint64_t expected, std::uint64_t count) {
  std::vector<Value> kept;
  std::copy_if(listed(set).begin(), listed(set).end(), std::back_inserter(kept),
               [&](Value) { return a.context.draw(count) < expected; });
  return make_set(a.heap(), kept);
}

Value random_member(const Arguments& a, Value set) {
  const auto items = to_set(set).elements();
  switch (set.object().form) {
    case SetForm::Interval:
      return a.heap().integer(items[0].as_integer() +
                              static_cast<std::int64_t>(a.context.draw(*cardinality(set))));
    case SetForm::Subsets:
      return random_part(a, items[0], 1, 2);
    case SetForm::Functions:
      return random_function(a, new_function(a.heap(), items[0]),
                             [&](std::size_t) { return items[1]; });
    case SetForm::Product:
      return random_function(
          a, a.heap().make(Kind::Function, items[0].size(), items[0].object().domain),
          [&](std::size_t i) { return items[0].values()[i]; });
    default:
      if (listed(set).empty()) {
        throw ValueError("the empty set has no random element");
      }
      return items[a.context.draw(items.size())];
  }
}

Value random_element(const Arguments& a) { return random_member(a, a[0]); }

std::size_t sample_size(const Arguments& a, std::size_t argument) {
  const std::int64_t count = a.integer(argument);
  if (count < 0) {
    throw ValueError("the size of a sample cannot be negative");
  }
  check_count(count);
  return count;
}

Value random_subset(const Arguments& a) {
  const std::size_t count = sample_size(a, 0);
  const Value set = a[1];
  std::vector<Value> chosen;
  if (is_listed(set)) {
    chosen.assign(set.elements().begin(), set.elements().end());
    for (std::size_t i = 0; i < std::min(count, chosen.size()); ++i) {
      std::swap(chosen[i], chosen[i + a.context.draw(chosen.size() - i)]);
    }
    return make_set(a.heap(), std::span(chosen).first(std::min(count, chosen.size())));
  }
  std::unordered_set<Value> distinct;
  while (distinct.size() < count) {
    distinct.insert(a.heap().store().intern(random_member(a, set)));
  }
  return make_set(a.heap(), std::vector(distinct.begin(), distinct.end()));
}

Value random_subsets(const Arguments& a) {
  std::vector<Value> chosen(sample_size(a, 0));
  const std::size_t expected = sample_size(a, 1);
  const Value set = a[2];
  if (expected > listed(set).size()) {
    throw ValueError("the subsets cannot be larger than " + mention(set));
  }
  std::generate(chosen.begin(), chosen.end(),
                [&] { return random_part(a, set, expected, set.size()); });
  return make_set(a.heap(), chosen);
}

Value any(const Arguments& a) { return large_set(a.heap(), SetForm::Any); }
Value text(const Arguments& a) { return a.string(to_string(a[0])); }
Value model_value(const Arguments& a) { return a.heap().store().model_value(to_text(a[0])); }

Value fingerprint(const Arguments& a) {
  return Value::small(static_cast<std::int32_t>(a.heap().store().intern(a[0]).hash()));
}

Value trace(const Arguments& a) {
  const Program& program = a.context.program;
  if (!program.run.behaviour) {
    throw ValueError("there is no behaviour here");
  }
  std::vector<Value> records;
  for (const State& state : program.run.behaviour()) {
    std::vector<std::pair<Value, Value>> fields;
    for (const std::string& name : program.outline.variables) {
      fields.emplace_back(a.string(name), state[fields.size()]);
    }
    records.push_back(make_function(a.heap(), std::move(fields)));
  }
  return make_sequence(a.heap(), records);
}

/// Postconditions are checked only when nothing was violated.
Value counterexample(const Arguments& a) {
  const Value none = make_set(a.heap(), {});
  return record_of(a.heap(), {{"state", none}, {"action", none}});
}

Value unsupported(const Arguments& /*arguments*/) {
  throw ValueError("this operator is not supported");
}

constexpr std::array kNatives{
    Native{"TLC", "Print", 2, print, Trait::Prints},
    Native{"TLC", "PrintT", 1, print_true, Trait::Prints},
    Native{"TLC", "Assert", 2, assertion},
    Native{"TLC", "JavaTime", 0, time_now, Trait::ReadsRun},
    Native{"TLC", "TLCGet", 1, get, Trait::ReadsRun},
    Native{"TLC", "TLCSet", 2, set, Trait::Impure},
    Native{"TLC", "Permutations", 1, permutations},
    Native{"TLC", "RandomElement", 1, random_element, Trait::Impure},
    Native{"TLC", "Any", 0, any},
    Native{"TLC", "ToString", 1, text, Trait::MakesStrings},
    Native{"TLCExt", "AssertError", 2, assert_error},
    Native{"TLCExt", "TLCGetOrDefault", 2, get_or_default, Trait::ReadsRun},
    Native{"TLCExt", "TLCCache", 2, cache},
    Native{"TLCExt", "Trace", 0, trace, Trait::ReadsRun},
    Native{"TLCExt", "CounterExample", 0, counterexample},
    Native{"TLCExt", "TLCModelValue", 1, model_value, Trait::MakesStrings},
    Native{"TLCExt", "TLCFP", 1, fingerprint},
    Native{"TLCExt", "TLCEvalDefinition", 1, unsupported},
    Native{"IOUtils", "IOSerialize", 3, unsupported},
    Native{"IOUtils", "IODeserialize", 2, unsupported},
    Native{"Randomization", "RandomSubset", 2, random_subset, Trait::Impure},
    Native{"Randomization", "RandomSetOfSubsets", 3, random_subsets, Trait::Impure},
};

}  // namespace

std::span<const Native> tlc_natives() { return kNatives; }

}  // namespace assay::checker
