// A number held as the sum of two, which gives about twice the digits. Finite values only.
#pragma once

#include "passes/math/library/real.hpp"

namespace kcc::detail {

template <class T> struct wide {
  T high;
  T low = 0;

  static wide sum(T x, T y) {
    const T high = x + y;
    const T from_y = high - x;
    return {high, (x - (high - from_y)) + (y - from_y)};
  }

  static wide product(T x, T y) {
    const T high = x * y;
    return {high, fma(x, y, -high)};
  }

  friend wide operator-(wide x) { return {-x.high, -x.low}; }
  friend wide operator-(wide x, wide y) { return x + -y; }

  friend wide operator+(wide x, wide y) {
    const wide highs = sum(x.high, y.high);
    const wide lows = sum(x.low, y.low);
    const wide most = sum(highs.high, highs.low + lows.high);
    return sum(most.high, most.low + lows.low);
  }

  friend wide operator*(wide x, wide y) {
    const wide highs = product(x.high, y.high);
    return sum(highs.high, highs.low + fma(x.high, y.low, x.low * y.high));
  }

  friend wide operator/(wide x, wide y) {
    const T first = x.high / y.high;
    return sum(first, (x - y * wide{first}).high / y.high);
  }
};

} // namespace kcc::detail
