// The exact functions that take a number apart, put one together, or choose between two.
#include "passes/math/library/real.hpp"

namespace kcc::detail {
namespace {

template <class T> T split_exponent(T x, int *exponent) {
  *exponent = x != 0 && is_finite(x) ? exponent_of(x) + 1 : 0;
  return scale(x, -*exponent);
}

template <class T> T split_fraction(T x, T *whole) {
  *whole = trunc(x);
  return copysign(is_inf(x) ? T{0} : x - *whole, x);
}

template <class T> T scale_long(T x, long n) {
  return scale(x, static_cast<int>(larger(smaller(n, 1L << 16), -(1L << 16))));
}

/// The special values are those of glibc on x86-64, whose macros device code sees.
template <class T> int integer_exponent(T x) {
  if (x == 0 || is_nan(x))
    return -__INT_MAX__ - 1;
  return is_inf(x) ? __INT_MAX__ : exponent_of(x);
}

template <class T> T real_exponent(T x) {
  if (x == 0)
    return -infinity<T>;
  return is_finite(x) ? static_cast<T>(exponent_of(x)) : fabs(x);
}

template <class T, class U> T next(T x, U toward) {
  if (is_nan(x) || is_nan(toward))
    return not_a_number<T>;
  if (x == toward)
    return static_cast<T>(toward);
  if (x == 0)
    return toward < 0 ? -from_bits<T>(1) : from_bits<T>(1);
  return from_bits<T>((x < toward) == (x > 0) ? to_bits(x) + 1 : to_bits(x) - 1);
}

template <class T> long saturate(T whole) {
  if (fabs(whole) < static_cast<T>(0x1p63))
    return static_cast<long>(whole);
  return is_nan(whole) ? 0 : whole > 0 ? __LONG_MAX__ : -__LONG_MAX__ - 1;
}

// Equal numbers differ at most in the sign of a zero. These two put -0 below +0.
template <class T> T minimum(T x, T y) {
  if (x == y)
    return from_bits<T>(to_bits(x) | to_bits(y));
  return x < y || is_nan(y) ? x : y;
}

template <class T> T maximum(T x, T y) {
  if (x == y)
    return from_bits<T>(to_bits(x) & to_bits(y));
  return x > y || is_nan(y) ? x : y;
}

} // namespace

#define KCC_DEFINE(T, f)                                                                           \
  T KCC_MATH(frexp##f)(T x, int *exponent) { return split_exponent(x, exponent); }                 \
  T KCC_MATH(modf##f)(T x, T whole[]) { return split_fraction(x, whole); }                         \
  T KCC_MATH(ldexp##f)(T x, int n) { return scale(x, n); }                                         \
  T KCC_MATH(scalbn##f)(T x, int n) { return scale(x, n); }                                        \
  T KCC_MATH(scalbln##f)(T x, long n) { return scale_long(x, n); }                                 \
  int KCC_MATH(ilogb##f)(T x) { return integer_exponent(x); }                                      \
  T KCC_MATH(logb##f)(T x) { return real_exponent(x); }                                            \
  T KCC_MATH(nextafter##f)(T x, T toward) { return next(x, toward); }                              \
  T KCC_MATH(nexttoward##f)(T x, double toward) { return next(x, toward); }                        \
  T KCC_MATH(nan##f)(const char *) { return not_a_number<T>; }                                     \
  long KCC_MATH(lrint##f)(T x) { return saturate(rint(x)); }                                       \
  long KCC_MATH(llrint##f)(T x) { return saturate(rint(x)); }                                      \
  long KCC_MATH(lround##f)(T x) { return saturate(round(x)); }                                     \
  long KCC_MATH(llround##f)(T x) { return saturate(round(x)); }                                    \
  T KCC_MATH(fmin##f)(T x, T y) { return minimum(x, y); }                                          \
  T KCC_MATH(fmax##f)(T x, T y) { return maximum(x, y); }                                          \
  T KCC_MATH(fdim##f)(T x, T y) { return x <= y ? 0 : x - y; }

extern "C" {
KCC_DEFINE(float, f)
KCC_DEFINE(double, )
int KCC_MATH(abs)(int n) { return __builtin_abs(n); }
long KCC_MATH(labs)(long n) { return __builtin_labs(n); }
long KCC_MATH(llabs)(long n) { return __builtin_labs(n); }
}

} // namespace kcc::detail
