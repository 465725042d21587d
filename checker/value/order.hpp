#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "checker/value/value.hpp"

/// TLC's order and equality. Values of different kinds do not compare, and asking throws
/// `ValueError`; only a model value without a type compares with anything.
namespace assay::checker {

/// The rank of every text that was first made after `ValueStore::seal`.
inline constexpr std::int64_t kLateRank = std::int64_t{1} << 40U;

int compare_distinct(Value a, Value b, int depth = 0);

/// Negative, zero or positive.
inline int compare(Value a, Value b) {
  if (a == b) {
    return 0;
  }
  if (a.is_small() && b.is_small()) {
    return a.as_small() < b.as_small() ? -1 : 1;
  }
  return compare_distinct(a, b);
}

inline bool equal(Value a, Value b) {
  if (a == b) {
    return true;
  }
  if ((a.is_small() && b.is_small()) || (a.is_boolean() && b.is_boolean()) ||
      (a.is_symbol() && b.is_symbol() && a.object().extra == b.object().extra)) {
    return false;
  }
  return compare_distinct(a, b) == 0;
}

inline bool is_untyped_model_value(Value value) {
  return value.is_symbol() && value.object().kind == Kind::ModelValue && value.object().extra == 0;
}

/// `value` for a message, such as `the string "a"`, cut if it is long.
std::string mention(Value value);

/// Throws the `ValueError` that says `wanted` was expected and `found` was found.
[[noreturn]] void expected(std::string_view wanted, Value found);

inline bool to_boolean(Value value) {
  if (!value.is_boolean()) [[unlikely]] {
    expected("TRUE or FALSE", value);
  }
  return value.as_boolean();
}

inline std::int64_t to_integer(Value value) {
  if (!value.is_small() && value.kind() != Kind::Integer) [[unlikely]] {
    expected("an integer", value);
  }
  return value.as_integer();
}

inline std::string_view to_text(Value value) {
  if (value.kind() != Kind::String) {
    expected("a string", value);
  }
  return value.text();
}

}  // namespace assay::checker
