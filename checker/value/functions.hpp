#pragma once

#include <span>
#include <utility>
#include <vector>

#include "checker/value/sets.hpp"

/// Operations on functions. A function on `1..n` always takes the form of a sequence. All throw
/// `ValueError` for an operand of the wrong kind.
namespace assay::checker {

inline bool is_function(Value value) {
  return value.is_compound() && value.object().kind == Kind::Function;
}

inline Value to_function(Value value) {
  if (!is_function(value)) [[unlikely]] {
    expected("a function, record or sequence", value);
  }
  return value;
}

inline std::span<const Value> to_sequence(Value value) {
  if (!is_function(value) || value.object().domain) [[unlikely]] {
    expected("a sequence", value);
  }
  return value.values();
}

/// The index of `key` among the keys of `function`, or `kAbsent`.
inline std::size_t key_index(Value function, Value key) {
  const Object& object = to_function(function).object();
  if (object.domain) {
    return index_of(object.domain, key);
  }
  if (key.is_small()) {
    const auto index = static_cast<std::size_t>(key.as_small() - 1);
    return index < object.size ? index : kAbsent;
  }
  if (object.size != 0) {
    may_be_member(key, Kind::Integer);
  }
  return kAbsent;
}

[[noreturn]] void outside_domain(Value function, Value key);

inline Value apply(Value function, Value key) {
  const std::size_t index = key_index(function, key);
  if (index == kAbsent) [[unlikely]] {
    outside_domain(function, key);
  }
  return function.values()[index];
}

/// What `Object::domain` holds for a function on the listed `set`.
Value as_domain(Value set);
/// A function on the set `domain`, whose values the caller fills.
Object* new_function(Heap& heap, Value domain);
Value make_sequence(Heap& heap, std::span<const Value> values);
/// Of two entries with one key, the first is kept.
Value make_function(Heap& heap, std::vector<std::pair<Value, Value>> entries);

Value domain_of(Heap& heap, Value function);
bool has_domain(Value function, Value set);
bool same_domain(Value a, Value b);

/// `function` with `value` at its key number `index`.
inline Value with_value(Heap& heap, Value function, std::size_t index, Value value) {
  const Object& old = function.object();
  if (old.items()[index] == value) {
    return function;
  }
  Object* copy = heap.make(Kind::Function, old.size, old.domain);
  for (std::size_t i = 0; i < old.size; ++i) {
    copy->items()[i] = old.items()[i];
  }
  copy->items()[index] = value;
  return Value::temporary(copy);
}

/// The function on both domains. Where both have a key, its value is `both(of a, of b)`.
Value merge(Heap& heap, Value a, Value b, Value (*both)(Heap&, Value, Value));

}  // namespace assay::checker
