// What the math library's sources share: the format of a number, and the C functions by type.
#pragma once

// The table's name for a function, with the prefix that the lowering looks for.
#define KCC_MATH(name) __kcc_math_##name

namespace kcc::detail {

template <class T> struct format;

template <> struct format<float> {
  using bits = unsigned;
  using complex = _Complex float;
  static constexpr int digits = 24;
  static constexpr int max_exponent = 127;
  static constexpr float min = __FLT_MIN__;
  static constexpr float max = __FLT_MAX__;
  static constexpr float epsilon = __FLT_EPSILON__;
};

template <> struct format<double> {
  using bits = unsigned long;
  using complex = _Complex double;
  static constexpr int digits = 53;
  static constexpr int max_exponent = 1023;
  static constexpr double min = __DBL_MIN__;
  static constexpr double max = __DBL_MAX__;
  static constexpr double epsilon = __DBL_EPSILON__;
};

template <class T> using bits_of = typename format<T>::bits;
template <class T> inline constexpr T infinity = static_cast<T>(__builtin_inf());
template <class T> inline constexpr T not_a_number = static_cast<T>(__builtin_nan(""));
template <class T> inline constexpr T pi = static_cast<T>(3.14159265358979323846);
template <class T> inline constexpr T ln2 = static_cast<T>(0.69314718055994530942);

template <class T> constexpr bits_of<T> to_bits(T x) { return __builtin_bit_cast(bits_of<T>, x); }
template <class T> constexpr T from_bits(bits_of<T> bits) { return __builtin_bit_cast(T, bits); }

template <class T> bool is_nan(T x) { return __builtin_isnan(x); }
template <class T> bool is_inf(T x) { return __builtin_isinf(x); }
template <class T> bool is_finite(T x) { return __builtin_isfinite(x); }

/// 2^n, for an n in the range of normal numbers.
template <class T> constexpr T power_of_two(int n) {
  return from_bits<T>(static_cast<bits_of<T>>(n + format<T>::max_exponent)
                      << (format<T>::digits - 1));
}

// These calls are lowered like the user's own, so each follows the profile and the device.
#define KCC_OVERLOAD(name)                                                                         \
  inline float name(float x, auto... rest) { return __builtin_##name##f(x, rest...); }             \
  inline double name(double x, auto... rest) { return __builtin_##name(x, rest...); }
KCC_OVERLOAD(asinh)
KCC_OVERLOAD(atan2)
KCC_OVERLOAD(copysign)
KCC_OVERLOAD(cos)
KCC_OVERLOAD(cosh)
KCC_OVERLOAD(exp)
KCC_OVERLOAD(fabs)
KCC_OVERLOAD(fma)
KCC_OVERLOAD(hypot)
KCC_OVERLOAD(log)
KCC_OVERLOAD(log1p)
KCC_OVERLOAD(rint)
KCC_OVERLOAD(round)
KCC_OVERLOAD(sin)
KCC_OVERLOAD(sinh)
KCC_OVERLOAD(sqrt)
KCC_OVERLOAD(tan)
KCC_OVERLOAD(tanh)
KCC_OVERLOAD(trunc)
#undef KCC_OVERLOAD

template <class T> constexpr T larger(T x, T y) { return x < y ? y : x; }
template <class T> constexpr T smaller(T x, T y) { return y < x ? y : x; }

/// The n with 2^n <= |x| < 2^(n + 1), for a finite x other than zero.
template <class T> int exponent_of(T x) {
  constexpr int digits = format<T>::digits;
  const bool subnormal = fabs(x) < format<T>::min;
  const T normal = subnormal ? x * power_of_two<T>(digits) : x;
  return static_cast<int>(to_bits(fabs(normal)) >> (digits - 1)) - format<T>::max_exponent -
         (subnormal ? digits : 0);
}

/// x * 2^n, rounded once.
template <class T> T scale(T x, int n) {
  constexpr int up = format<T>::max_exponent;
  // A step down stops short of the subnormals unless the result is zero anyway.
  constexpr int down = 1 - up + format<T>::digits;
  for (int i = 0; i < 2; ++i) {
    const int step = n > up ? up : n < 1 - up ? down : 0;
    x *= power_of_two<T>(step);
    n -= step;
  }
  return x * power_of_two<T>(larger(smaller(n, up), 1 - up));
}

} // namespace kcc::detail
