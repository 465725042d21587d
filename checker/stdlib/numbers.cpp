// Naturals, Integers, Reals and Bitwise, on 64-bit integers whose overflow is an error.

#include <array>
#include <functional>

#include "checker/stdlib/natives.hpp"

namespace assay::checker {
namespace {

using Trait = Native::Trait;
using Number = std::int64_t;

[[noreturn]] void fail(Number a, const char* symbol, Number b, const char* problem) {
  throw ValueError(std::to_string(a) + " " + symbol + " " + std::to_string(b) + " " + problem);
}

constexpr const char* kOverflows = "overflows 64 bits";

Number add(Number a, Number b) {
  Number result = 0;
  if (__builtin_add_overflow(a, b, &result)) {
    fail(a, "+", b, kOverflows);
  }
  return result;
}

Number subtract(Number a, Number b) {
  Number result = 0;
  if (__builtin_sub_overflow(a, b, &result)) {
    fail(a, "-", b, kOverflows);
  }
  return result;
}

Number multiply(Number a, Number b) {
  Number result = 0;
  if (__builtin_mul_overflow(a, b, &result)) {
    fail(a, "*", b, kOverflows);
  }
  return result;
}

Number divide(Number a, Number b) {
  if (b == 0 || (a == INT64_MIN && b == -1)) {
    fail(a, "\\div", b, b == 0 ? "divides by zero" : kOverflows);
  }
  return a / b - (a % b != 0 && (a < 0) != (b < 0) ? 1 : 0);
}

Number modulo(Number a, Number b) {
  if (b < 1) {
    fail(a, "%", b, "is undefined: the modulus must be positive");
  }
  return a % b + (a % b < 0 ? b : 0);
}

Number power(Number base, Number exponent) {
  if (exponent < 0 || (base == 0 && exponent == 0)) {
    fail(base, "^", exponent, "is undefined");
  }
  Number result = 1;
  Number square = base;
  for (Number left = exponent; left > 0; left /= 2) {
    if ((left % 2 == 1 && __builtin_mul_overflow(result, square, &result)) ||
        (left > 1 && __builtin_mul_overflow(square, square, &square))) {
      fail(base, "^", exponent, kOverflows);
    }
  }
  return result;
}

Number bit_and(Number a, Number b) { return a & b; }
Number bit_or(Number a, Number b) { return a | b; }
Number bit_xor(Number a, Number b) { return a ^ b; }

template <Number (*Operation)(Number, Number)>
Value arithmetic(const Arguments& a) {
  const Number left = a.integer(0);
  return a.heap().integer(Operation(left, a.integer(1)));
}

template <class Relation>
Value comparison(const Arguments& a) {
  const Number left = a.integer(0);
  return Value::boolean(Relation()(left, a.integer(1)));
}

template <SetForm Form>
Value numbers(const Arguments& a) {
  return large_set(a.heap(), Form);
}

template <SetForm Form>
bool in_numbers(const Arguments& /*arguments*/, Value element) {
  return (element.is_small() || may_be_member(element, Kind::Integer)) &&
         (Form != SetForm::Nat || element.as_integer() >= 0);
}

Value negate(const Arguments& a) { return a.heap().integer(subtract(0, a.integer(0))); }

Value range(const Arguments& a) {
  const Number low = a.integer(0);
  return interval(a.heap(), low, a.integer(1));
}

bool in_range(const Arguments& a, Value element) {
  const Number low = a.integer(0);
  const Number high = a.integer(1);
  return low <= high && (element.is_small() || may_be_member(element, Kind::Integer)) &&
         low <= element.as_integer() && element.as_integer() <= high;
}

Value real(const Arguments& /*arguments*/) { throw ValueError("real numbers cannot be evaluated"); }

constexpr std::array kNatives{
    Native{"Naturals", "Nat", 0, numbers<SetForm::Nat>, Trait::Lazy, in_numbers<SetForm::Nat>},
    hot<arithmetic<add>>("Naturals", "+", 2),
    hot<arithmetic<subtract>>("Naturals", "-", 2),
    Native{"Naturals", "*", 2, arithmetic<multiply>},
    Native{"Naturals", "\\div", 2, arithmetic<divide>},
    Native{"Naturals", "%", 2, arithmetic<modulo>},
    Native{"Naturals", "^", 2, arithmetic<power>},
    hot<comparison<std::less<>>>("Naturals", "<", 2),
    hot<comparison<std::greater<>>>("Naturals", ">", 2),
    hot<comparison<std::less_equal<>>>("Naturals", "<=", 2),
    hot<comparison<std::greater_equal<>>>("Naturals", ">=", 2),
    Native{"Naturals", "..", 2, range, Trait::Lazy, in_range},
    Native{"Integers", "Int", 0, numbers<SetForm::Int>, Trait::Lazy, in_numbers<SetForm::Int>},
    Native{"Integers", "-.", 1, negate},
    Native{"Reals", "Real", 0, numbers<SetForm::Real>, Trait::Lazy, in_numbers<SetForm::Real>},
    Native{"Reals", "/", 2, real},
    Native{"Reals", "Infinity", 0, real},
    Native{"Bitwise", "&", 2, arithmetic<bit_and>},
    Native{"Bitwise", "|", 2, arithmetic<bit_or>},
    Native{"Bitwise", "^^", 2, arithmetic<bit_xor>},
};

}  // namespace

std::span<const Native> number_natives() { return kNatives; }

}  // namespace assay::checker
