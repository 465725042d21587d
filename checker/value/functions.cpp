#include "checker/value/functions.hpp"

#include <algorithm>

namespace assay::checker {
namespace {

/// Sorted keys that start with 1 are all integers.
bool is_one_to_n(std::span<const Value> keys) {
  return keys.empty() || (keys.front() == Value::small(1) &&
                          keys.back() == Value::small(static_cast<std::int64_t>(keys.size())));
}

}  // namespace

void outside_domain(Value function, Value key) {
  if (function.is_record() && key.kind() == Kind::String) {
    throw ValueError(mention(function) + " has no field " + std::string(key.text()));
  }
  throw ValueError(mention(key) + " is not in the domain of " + mention(function));
}

Value as_domain(Value set) { return is_one_to_n(set.elements()) ? Value{} : set; }

Object* new_function(Heap& heap, Value domain) {
  const std::size_t size = listed(domain).size();
  return heap.make(Kind::Function, size, as_domain(domain));
}

Value make_sequence(Heap& heap, std::span<const Value> values) {
  Object* sequence = heap.make(Kind::Function, values.size());
  std::copy(values.begin(), values.end(), sequence->items());
  return Value::temporary(sequence);
}

Value make_function(Heap& heap, std::vector<std::pair<Value, Value>> entries) {
  std::stable_sort(entries.begin(), entries.end(),
                   [](const auto& a, const auto& b) { return compare(a.first, b.first) < 0; });
  entries.erase(std::unique(entries.begin(), entries.end(),
                            [](const auto& a, const auto& b) { return equal(a.first, b.first); }),
                entries.end());
  Object* keys = heap.make(Kind::Set, entries.size());
  std::transform(entries.begin(), entries.end(), keys->items(),
                 [](const auto& entry) { return entry.first; });
  Object* function = new_function(heap, Value::temporary(keys));
  std::transform(entries.begin(), entries.end(), function->items(),
                 [](const auto& entry) { return entry.second; });
  return Value::temporary(function);
}

Value domain_of(Heap& heap, Value function) {
  const Object& object = to_function(function).object();
  return object.domain ? object.domain : interval(heap, 1, object.size);
}

bool has_domain(Value function, Value set) {
  if (!is_listed(to_set(set))) {
    return false;
  }
  const Value domain = function.object().domain;
  return domain ? equal(domain, set) : set.size() == function.size() && is_one_to_n(set.elements());
}

bool same_domain(Value a, Value b) {
  const Value domain = b.object().domain;
  return domain ? has_domain(a, domain) : a.is_sequence() && a.size() == b.size();
}

Value merge(Heap& heap, Value a, Value b, Value (*both)(Heap&, Value, Value)) {
  const std::size_t most = to_function(a).size() + to_function(b).size();
  if (a.size() == 0 || b.size() == 0) {
    return a.size() == 0 ? b : a;
  }
  Object* keys = heap.make(Kind::Set, most);
  Object* result = heap.make(Kind::Function, most);
  std::size_t left = 0;
  std::size_t right = 0;
  std::size_t out = 0;
  for (; left < a.size() || right < b.size(); ++out) {
    int order = left == a.size() ? 1 : -1;
    if (left < a.size() && right < b.size()) {
      order = compare(a.key(left), b.key(right));
    }
    keys->items()[out] = order <= 0 ? a.key(left) : b.key(right);
    if (order == 0) {
      result->items()[out] = both(heap, a.values()[left++], b.values()[right++]);
    } else {
      result->items()[out] = order < 0 ? a.values()[left++] : b.values()[right++];
    }
  }
  check_count(out);
  keys->size = result->size = out;
  result->domain = out == a.size() ? a.object().domain : as_domain(Value::temporary(keys));
  return Value::temporary(result);
}

}  // namespace assay::checker
