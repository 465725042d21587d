#pragma once

#include <initializer_list>
#include <span>
#include <string_view>

#include "checker/eval/node.hpp"

namespace assay::checker {

/// The arguments of a native operator. Each use of one evaluates it.
struct Arguments {
  [[gnu::always_inline]] Value operator[](std::size_t index) const {
    return nodes[index]->value(context, frame);
  }
  [[nodiscard]] std::int64_t integer(std::size_t index) const { return to_integer((*this)[index]); }
  [[nodiscard]] bool contains(std::size_t index, Value element) const {
    return nodes[index]->contains(context, frame, element);
  }
  /// Applies the operator that is argument `index`.
  [[nodiscard]] Value call(std::size_t index, std::initializer_list<Value> values) const {
    return closure_of(*nodes[index], frame)(context, {values.begin(), values.size()});
  }
  [[nodiscard]] Heap& heap() const { return context.heap; }
  [[nodiscard]] Value string(std::string_view text) const { return heap().store().string(text); }

  Context& context;
  Frame frame;
  const Node* const* nodes;
};

/// An operator of TLA+ or of a library module that is computed in C++. It throws `ValueError`.
struct Native {
  enum class Trait : std::uint8_t {
    None,
    Lazy,          ///< Its result may be too large to compute.
    MakesStrings,  ///< A constant that uses it is computed while loading, as in TLC.
    Impure,        ///< Its result is never remembered.
    ReadsRun,      ///< Impure, of state level, and it needs the search to go in order.
  };

  std::string_view module;  ///< Empty for the language's own.
  std::string_view name;
  std::size_t arity = 0;
  Value (*evaluate)(const Arguments&) = nullptr;
  Trait trait = Trait::None;
  /// Optional: whether a value is in the result.
  bool (*contains)(const Arguments&, Value) = nullptr;
};

NodePtr make_native(const Native& native, Nodes arguments);

}  // namespace assay::checker
