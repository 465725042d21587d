#include "checker/value/order.hpp"

#include <algorithm>

#include "checker/value/store.hpp"

namespace assay::checker {
namespace {

[[noreturn]] void incomparable(Value a, Value b) {
  throw ValueError("cannot compare " + mention(a) + " with " + mention(b));
}

template <class Number>
int sign(Number a, Number b) {
  return static_cast<int>(a > b) - static_cast<int>(a < b);
}

inline int compare_symbols(Value a, Value b) {
  const int order = sign(a.object().domain.as_small(), b.object().domain.as_small());
  return order != 0 ? order : a.text().compare(b.text());
}

inline int compare_items(const Object& a, const Object& b, int depth) {
  if (depth > kMaxValueNesting) {
    throw ValueError("a value nests too deep to compare");
  }
  for (std::size_t i = 0; i < a.size; ++i) {
    const Value left = a.items()[i];
    const Value right = b.items()[i];
    if (left == right) {
      continue;
    }
    if (left.is_small() && right.is_small()) {
      return sign(left.as_small(), right.as_small());
    }
    if (left.is_symbol() && right.is_symbol() && left.object().kind == right.object().kind &&
        left.object().extra == right.object().extra) {
      return compare_symbols(left, right);
    }
    if (const int order = compare_distinct(left, right, depth + 1); order != 0) {
      return order;
    }
  }
  return 0;
}

int compare_functions(Value a, Value b, int depth) {
  if (a.object().domain != b.object().domain) {
    for (std::size_t i = 0; i < a.size(); ++i) {
      if (const int order = compare(a.key(i), b.key(i)); order != 0) {
        return order;
      }
    }
  }
  return compare_items(a.object(), b.object(), depth);
}

/// An intersection or a difference of large sets may have few elements after all.
bool may_be_small(Value value) {
  if (!value.is_compound() || value.kind() == Kind::Integer) {
    return false;
  }
  const SetForm form = value.object().form;
  return form == SetForm::Intersection || form == SetForm::Difference ||
         std::any_of(value.elements().begin(), value.elements().end(), may_be_small);
}

/// Two formulas that differ may still have the same members, so only a match is an answer.
int compare_large_sets(Value a, Value b, int depth) {
  if (a.object().form != b.object().form) {
    if (std::max(a.object().form, b.object().form) > SetForm::Interval) {
      incomparable(a, b);
    }
    return sign(a.object().form, b.object().form);
  }
  const int order = compare_items(a.object(), b.object(), depth);
  if (order != 0 && a.object().form != SetForm::Interval && a.object().form != SetForm::Subsets) {
    incomparable(a, b);
  }
  return order;
}

int compare_kinds(Value a, Value b) {
  if (is_untyped_model_value(a) ||
      (a.kind() == Kind::Set && b.kind() == Kind::LargeSet && !may_be_small(b))) {
    return -1;
  }
  if (is_untyped_model_value(b) ||
      (b.kind() == Kind::Set && a.kind() == Kind::LargeSet && !may_be_small(a))) {
    return 1;
  }
  incomparable(a, b);
}

}  // namespace

int compare_distinct(Value a, Value b, int depth) {
  if (a.is_compound() && b.is_compound()) {
    const Object& left = a.object();
    const Object& right = b.object();
    if (left.kind == Kind::Function && right.kind == Kind::Function && left.size == right.size &&
        left.domain == right.domain) {
      return compare_items(left, right, depth);
    }
  }
  const Kind kind = a.kind();
  if (kind != b.kind()) {
    return compare_kinds(a, b);
  }
  switch (kind) {
    case Kind::Boolean:
      return sign(a.as_boolean(), b.as_boolean());
    case Kind::Integer:
      return sign(a.as_integer(), b.as_integer());
    case Kind::ModelValue:
      if (a.object().extra != b.object().extra && a.object().extra != 0 && b.object().extra != 0) {
        incomparable(a, b);
      }
      return compare_symbols(a, b);
    case Kind::String:
      return compare_symbols(a, b);
    case Kind::Set:
      return a.size() != b.size() ? sign(a.size(), b.size())
                                  : compare_items(a.object(), b.object(), depth);
    case Kind::Function:
      return a.size() != b.size() ? sign(a.size(), b.size()) : compare_functions(a, b, depth);
    case Kind::LargeSet:
      return compare_large_sets(a, b, depth);
  }
  return 0;
}

std::string mention(Value value) {
  constexpr std::size_t kLimit = 300;
  const std::string text = to_string(value, kLimit);
  switch (value.kind()) {
    case Kind::Boolean:
      return "the boolean " + text;
    case Kind::Integer:
      return "the integer " + text;
    case Kind::String:
      return "the string " + text;
    case Kind::ModelValue:
      return "the model value " + text;
    case Kind::Function:
      if (value.is_sequence()) {
        return "the sequence " + text;
      }
      return (value.is_record() ? "the record " : "the function ") + text;
    default:
      return "the set " + text;
  }
}

void expected(std::string_view wanted, Value found) {
  throw ValueError("expected " + std::string(wanted) + ", but found " + mention(found));
}

}  // namespace assay::checker
