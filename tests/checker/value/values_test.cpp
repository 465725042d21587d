#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <random>
#include <set>
#include <thread>

#include "checker/value/functions.hpp"

namespace assay::checker {
namespace {

using PlainSet = std::set<std::int64_t>;
using PlainFunction = std::map<std::int64_t, std::int64_t>;

class Values : public testing::Test {
 protected:
  /// Mostly small, so that sets overlap and some functions are sequences.
  std::int64_t number() {
    const auto small = static_cast<std::int64_t>(random_() % 5);
    return random_() % 16 == 0 ? INT64_MAX - small : small;
  }

  PlainSet plain_set() {
    PlainSet set;
    for (auto count = random_() % 6; count > 0; --count) {
      set.insert(number());
    }
    return set;
  }

  PlainFunction plain_function() {
    PlainFunction function;
    for (const std::int64_t key : plain_set()) {
      function[key] = number();
    }
    return function;
  }

  /// A temporary, built in a random order.
  Value of(const PlainSet& set) {
    std::vector<Value> elements;
    for (const std::int64_t element : set) {
      elements.insert(elements.end(), 1 + random_() % 2, heap_.integer(element));
    }
    std::shuffle(elements.begin(), elements.end(), random_);
    return make_set(heap_, elements);
  }

  Value of(const PlainFunction& function) {
    std::vector<std::pair<Value, Value>> entries;
    for (const auto& [key, value] : function) {
      entries.emplace_back(heap_.integer(key), heap_.integer(value));
    }
    std::shuffle(entries.begin(), entries.end(), random_);
    return make_function(heap_, entries);
  }

  template <class Plain>
  void expect_is(Value value, const Plain& plain) {
    EXPECT_EQ(store_.intern(value), store_.intern(of(plain))) << to_string(value);
  }

  std::mt19937_64 random_{1};
  ValueStore store_;
  Heap heap_{store_};
};

TEST_F(Values, SetsAgreeWithPlainOnes) {
  for (int round = 0; round < 2000; ++round) {
    const PlainSet a = plain_set();
    const PlainSet b = plain_set();
    PlainSet both;
    PlainSet either = b;
    PlainSet only;
    for (const std::int64_t element : a) {
      either.insert(element);
      (b.contains(element) ? both : only).insert(element);
    }
    expect_is(set_union(heap_, of(a), of(b)), either);
    expect_is(set_intersection(heap_, of(a), of(b)), both);
    expect_is(set_difference(heap_, of(a), of(b)), only);
    expect_is(big_union(heap_, make_set(heap_, std::vector{of(a), of(b)})), either);
    EXPECT_EQ(is_subset(heap_, of(a), of(b)), only.empty());
    EXPECT_EQ(compare(of(a), of(b)) < 0, std::pair(a.size(), a) < std::pair(b.size(), b));
    EXPECT_EQ(store_.intern(of(a)).hash() == store_.intern(of(b)).hash(), a == b);
  }
}

TEST_F(Values, FunctionsAgreeWithPlainOnes) {
  for (int round = 0; round < 2000; ++round) {
    PlainFunction f = plain_function();
    const PlainFunction g = plain_function();
    EXPECT_EQ(equal(of(f), of(g)), f == g);
    PlainFunction merged = f;
    merged.insert(g.begin(), g.end());
    expect_is(merge(heap_, of(f), of(g), [](Heap&, Value first, Value) { return first; }), merged);

    const std::int64_t key = number();
    const Value function = of(f);
    const std::size_t index = key_index(function, heap_.integer(key));
    ASSERT_EQ(index != kAbsent, f.contains(key));
    if (index != kAbsent) {
      EXPECT_EQ(apply(function, heap_.integer(key)).as_integer(), f[key]);
      f[key] = 7;
      expect_is(with_value(heap_, function, index, Value::small(7)), f);
    }
  }
}

TEST_F(Values, SubsetsAndFunctionSetsAreWholeAndInOrder) {
  for (int round = 0; round < 200; ++round) {
    const PlainSet a = plain_set();
    const PlainSet b = plain_set();
    const Value parts = subsets(heap_, of(a));
    const Value functions = function_set(heap_, of(a), of(b));
    EXPECT_EQ(parts.size(), std::size_t{1} << a.size());
    EXPECT_EQ(functions.size(), static_cast<std::size_t>(std::pow(b.size(), a.size())));
    EXPECT_EQ(store_.intern(parts), store_.intern(make_set(heap_, parts.elements())));
    EXPECT_EQ(store_.intern(functions), store_.intern(make_set(heap_, functions.elements())));
    EXPECT_EQ(contains(parts, of(b)), std::includes(a.begin(), a.end(), b.begin(), b.end()));
  }
}

TEST_F(Values, HashDependsOnlyOnContent) {
  const auto record = [](ValueStore& store) {
    return store.function(
        {{store.string("a"), store.integer(1)}, {store.string("b"), store.model_value("m")}});
  };
  ValueStore other;
  other.reserve("b");
  EXPECT_EQ(to_string(record(store_)), "[a |-> 1, b |-> m]");
  EXPECT_EQ(to_string(record(other)), "[b |-> m, a |-> 1]");
  EXPECT_EQ(record(store_).hash(), record(other).hash());
}

TEST_F(Values, ImageHashIsTheHashOfThePermutedValue) {
  const Value a = store_.model_value("a");
  const Value b = store_.model_value("b");
  const auto owner = [&](Value x, Value y) {
    return store_.function({{x, store_.set(std::vector{y})}, {y, store_.set({})}});
  };
  const Value before = owner(a, b);
  store_.set_symmetry(
      std::vector{store_.sequence(std::vector{a, b}), store_.sequence(std::vector{b, a})});
  EXPECT_EQ(image_hash(before, 0), before.hash());
  EXPECT_EQ(image_hash(before, 1), owner(b, a).hash());
  EXPECT_EQ(image_hash(owner(b, a), 1), before.hash());
}

TEST_F(Values, ThreadsInternToOneHandle) {
  std::vector<std::vector<Value>> made(4);
  std::vector<std::jthread> threads;
  threads.reserve(made.size());
  for (auto& values : made) {
    threads.emplace_back([&] {
      Heap heap(store_);
      for (int i = 0; i < 20'000; ++i) {
        values.push_back(store_.intern(interval(heap, i, i + 2)));
      }
    });
  }
  threads.clear();
  EXPECT_EQ(std::count(made.begin(), made.end(), made[0]), 4);
}

}  // namespace
}  // namespace assay::checker
