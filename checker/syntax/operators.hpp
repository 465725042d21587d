#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace assay::checker {

enum class Fixity : std::uint8_t { Prefix, Infix, LeftInfix, Postfix };

/// An operator symbol. It binds tighter than another only if its whole precedence range is higher.
struct OperatorSymbol {
  std::string_view name;
  Fixity fixity;
  int low;
  int high;
  std::string_view synonyms{};  ///< Separated by spaces.

  [[nodiscard]] bool infix() const {
    return fixity == Fixity::Infix || fixity == Fixity::LeftInfix;
  }
};

/// Every prefix, infix and postfix operator of TLA+.
std::span<const OperatorSymbol> operator_symbols();

/// The operator that is called `name` in syntax trees, or null.
const OperatorSymbol* find_operator(std::string_view name);

}  // namespace assay::checker
