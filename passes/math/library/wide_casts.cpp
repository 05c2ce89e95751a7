// Casts between floating-point numbers and 128-bit integers. Those to integers saturate.
#include "passes/math/library/real.hpp"

namespace kcc::detail {
namespace {

using int128 = __int128;
using uint128 = unsigned __int128;

uint128 to_unsigned(double x) {
  if (is_nan(x) || x < 1)
    return 0;
  if (x >= 0x1p128)
    return ~uint128{0};
  const double high = trunc(x * 0x1p-64);
  return uint128{static_cast<unsigned long>(high)} << 64 |
         static_cast<unsigned long>(x - high * 0x1p64);
}

int128 to_signed(double x) {
  constexpr uint128 limit = uint128{1} << 127;
  const uint128 magnitude = smaller(to_unsigned(fabs(x)), x < 0 ? limit : limit - 1);
  return static_cast<int128>(x < 0 ? -magnitude : magnitude);
}

template <class T> T from_unsigned(uint128 n) {
  const auto high = static_cast<unsigned long>(n >> 64);
  const int shift = high == 0 ? 0 : 64 - __builtin_clzl(high);
  // The lowest bit stands for all that are dropped, so that there is only one rounding.
  const uint128 top = n >> shift;
  return static_cast<T>(static_cast<unsigned long>(top) | (top << shift != n ? 1 : 0)) *
         power_of_two<T>(shift);
}

template <class T> T from_signed(int128 n) {
  const auto bits = static_cast<uint128>(n);
  const T magnitude = from_unsigned<T>(n < 0 ? -bits : bits);
  return n < 0 ? -magnitude : magnitude;
}

} // namespace

extern "C" {
int128 KCC_MATH(to_int128)(double x) { return to_signed(x); }
uint128 KCC_MATH(to_uint128)(double x) { return to_unsigned(x); }
double KCC_MATH(from_int128)(int128 n) { return from_signed<double>(n); }
float KCC_MATH(from_int128f)(int128 n) { return from_signed<float>(n); }
double KCC_MATH(from_uint128)(uint128 n) { return from_unsigned<double>(n); }
float KCC_MATH(from_uint128f)(uint128 n) { return from_unsigned<float>(n); }
}

} // namespace kcc::detail
