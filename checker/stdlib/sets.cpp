// The language's own operators on sets and functions, FiniteSets, and the folds over sets.

#include <algorithm>
#include <array>

#include "checker/stdlib/natives.hpp"

namespace assay::checker {
namespace {

using Trait = Native::Trait;

template <Value (*Operation)(Heap&, Value)>
Value unary(const Arguments& a) {
  return Operation(a.heap(), a[0]);
}

template <Value (*Operation)(Heap&, Value, Value)>
Value binary(const Arguments& a) {
  const Value left = a[0];
  return Operation(a.heap(), left, a[1]);
}

bool all_in(const Arguments& a, std::size_t set, std::span<const Value> elements) {
  return std::all_of(elements.begin(), elements.end(),
                     [&](Value element) { return a.contains(set, element); });
}

Value booleans(const Arguments& a) {
  return make_set(a.heap(), std::array{Value::boolean(false), Value::boolean(true)});
}

Value strings(const Arguments& a) { return large_set(a.heap(), SetForm::String); }

Value domain(const Arguments& a) {
  const Value function = to_function(a[0]);
  return function.object().domain ? function.object().domain : domain_of(a.heap(), function);
}

Value difference(const Arguments& a) {
  const Value left = a[0];
  if (!is_listed(left) || !a.nodes[1]->is_lazy) {
    return set_difference(a.heap(), left, a[1]);
  }
  std::vector<Value> kept;
  std::copy_if(left.elements().begin(), left.elements().end(), std::back_inserter(kept),
               [&](Value element) { return !a.contains(1, element); });
  return make_set(a.heap(), kept);
}

Value intersection(const Arguments& a) {
  const std::size_t lazy = a.nodes[0]->is_lazy && !a.nodes[1]->is_lazy ? 0 : 1;
  const Value other = a[1 - lazy];
  if (!is_listed(other) || !a.nodes[lazy]->is_lazy) {
    return set_intersection(a.heap(), other, a[lazy]);
  }
  std::vector<Value> kept;
  std::copy_if(other.elements().begin(), other.elements().end(), std::back_inserter(kept),
               [&](Value element) { return a.contains(lazy, element); });
  return make_set(a.heap(), kept);
}

/// As in TLC, a listed side is asked before a symbolic one, which decides what can be compared.
bool in_union(const Arguments& a, Value x) {
  const std::size_t first = a.nodes[0]->is_lazy && !a.nodes[1]->is_lazy ? 1 : 0;
  return a.contains(first, x) || a.contains(1 - first, x);
}

bool in_intersection(const Arguments& a, Value x) { return a.contains(0, x) && a.contains(1, x); }
bool in_difference(const Arguments& a, Value x) { return a.contains(0, x) && !a.contains(1, x); }
bool in_domain(const Arguments& a, Value x) { return a.nodes[0]->in_domain(a.context, a.frame, x); }

bool in_big_union(const Arguments& a, Value x) {
  return a.nodes[0]->union_contains(a.context, a.frame, x);
}

bool in_subsets(const Arguments& a, Value x) {
  return may_be_member(x, Kind::Set) &&
         (is_listed(x) ? all_in(a, 0, x.elements()) : is_subset(a.heap(), x, a[0]));
}

bool in_function_set(const Arguments& a, Value x) {
  return may_be_member(x, Kind::Function) && has_domain(x, a[0]) && all_in(a, 1, x.values());
}

Value is_finite_set(const Arguments& a) { return Value::boolean(is_finite(a[0])); }

Value count(const Arguments& a) {
  const Value set = a[0];
  if (is_listed(set)) {
    return Value::small(static_cast<std::int64_t>(set.size()));
  }
  const auto size = cardinality(set);
  if (!size) {
    cannot_list(set);
  }
  return a.heap().integer(*size);
}

Value fold_set(const Arguments& a) {
  Value result = a[1];
  for (const Value element : listed(a[2])) {
    result = a.call(0, {element, result});
  }
  return result;
}

Value fold_function(const Arguments& a) {
  Value result = a[1];
  for (const Value value : to_function(a[2]).values()) {
    result = a.call(0, {value, result});
  }
  return result;
}

Value fold_function_on_set(const Arguments& a) {
  Value result = a[1];
  const Value function = a[2];
  for (const Value key : listed(a[3])) {
    result = a.call(0, {apply(function, key), result});
  }
  return result;
}

Value range(const Arguments& a) { return make_set(a.heap(), to_function(a[0]).values()); }

Value is_injective(const Arguments& a) {
  const auto values = to_function(a[0]).values();
  return Value::boolean(make_set(a.heap(), values).size() == values.size());
}

constexpr std::array kNatives{
    Native{"", "BOOLEAN", 0, booleans},
    Native{"", "STRING", 0, strings, Trait::Lazy},
    Native{"", "\\cup", 2, binary<set_union>, Trait::None, in_union},
    Native{"", "\\cap", 2, intersection, Trait::None, in_intersection},
    Native{"", "\\", 2, difference, Trait::None, in_difference},
    Native{"", "SUBSET", 1, unary<subsets>, Trait::Lazy, in_subsets},
    Native{"", "UNION", 1, unary<big_union>, Trait::Lazy, in_big_union},
    hot<domain>("", "DOMAIN", 1, in_domain),
    Native{"", "[->]", 2, binary<function_set>, Trait::Lazy, in_function_set},
    Native{"FiniteSets", "IsFiniteSet", 1, is_finite_set},
    hot<count>("FiniteSets", "Cardinality", 1),
    Native{"FiniteSetsExt", "FoldSet", 3, fold_set},
    Native{"Functions", "FoldFunction", 3, fold_function},
    Native{"Functions", "FoldFunctionOnSet", 4, fold_function_on_set},
    Native{"Functions", "Range", 1, range},
    Native{"Functions", "IsInjective", 1, is_injective},
};

}  // namespace

std::span<const Native> set_natives() { return kNatives; }

}  // namespace assay::checker
