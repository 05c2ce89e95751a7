// Exact remainders, by long division of the significands.
#include "passes/math/library/real.hpp"

namespace kcc::detail {
namespace {

template <class T> struct division {
  T rest;
  /// The low bits of the quotient, rounded toward zero.
  unsigned quotient;
};

/// Needs a finite x >= 0 and a y > 0.
template <class T> division<T> divide(T x, T y) {
  if (x < y)
    return {x, 0};
  constexpr int point = format<T>::digits - 1;
  constexpr int spare_bits = smaller(64 - format<T>::digits, 31);
  const int x_exponent = exponent_of(x);
  const int y_exponent = exponent_of(y);
  auto rest = static_cast<unsigned long>(scale(x, point - x_exponent));
  const auto divisor = static_cast<unsigned long>(scale(y, point - y_exponent));
  unsigned quotient = 0;
  int remaining = x_exponent - y_exponent;
  do {
    const int shift = smaller(remaining, spare_bits);
    rest <<= shift;
    quotient = (quotient << shift) + static_cast<unsigned>(rest / divisor);
    rest %= divisor;
    remaining -= shift;
  } while (remaining > 0);
  return {scale(static_cast<T>(rest), y_exponent - point), quotient};
}

template <class T> bool has_remainder(T x, T y) { return is_finite(x) && fabs(y) > 0; }

template <class T> T truncated_remainder(T x, T y) {
  return has_remainder(x, y) ? copysign(divide(fabs(x), fabs(y)).rest, x) : not_a_number<T>;
}

template <class T> T nearest_remainder(T x, T y, int *low_bits) {
  *low_bits = 0;
  if (!has_remainder(x, y))
    return not_a_number<T>;
  auto [rest, quotient] = divide(fabs(x), fabs(y));
  // If doubling overflows, the rest is more than half of any finite y.
  const T twice = 2 * rest;
  if (is_finite(y) && (twice > fabs(y) || (twice == fabs(y) && quotient % 2 == 1))) {
    rest -= fabs(y);
    ++quotient;
  }
  const int magnitude = static_cast<int>(quotient % 8);
  *low_bits = (x < 0) == (y < 0) ? magnitude : -magnitude;
  return __builtin_signbit(x) ? -rest : rest;
}

template <class T> T nearest_remainder(T x, T y) {
  int unused = 0;
  return nearest_remainder(x, y, &unused);
}

} // namespace

#define KCC_DEFINE(T, f)                                                                           \
  T KCC_MATH(fmod##f)(T x, T y) { return truncated_remainder(x, y); }                              \
  T KCC_MATH(remainder##f)(T x, T y) { return nearest_remainder(x, y); }                           \
  T KCC_MATH(remquo##f)(T x, T y, int *low_bits) { return nearest_remainder(x, y, low_bits); }

extern "C" {
KCC_DEFINE(float, f)
KCC_DEFINE(double, )
}

} // namespace kcc::detail
