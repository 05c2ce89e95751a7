// The complex numbers of the math library, and their conversions to C's.
#pragma once

#include "passes/math/library/real.hpp"

namespace kcc::detail {

template <class T> using c_complex = typename format<T>::complex;

template <class T> struct complex {
  T re;
  T im;

  complex times_i() const { return {-im, re}; }
  complex over_i() const { return {im, -re}; }
  c_complex<T> to_c() const { return __builtin_complex(re, im); }
};

inline complex<float> from_c(c_complex<float> z) { return {__real__ z, __imag__ z}; }
inline complex<double> from_c(c_complex<double> z) { return {__real__ z, __imag__ z}; }

/// Defines the C function \p name, for both types, as an expression of its argument z.
#define KCC_DEFINE_COMPLEX(name, expression)                                                       \
  extern "C" c_complex<float> KCC_MATH(name##f)(c_complex<float> argument) {                       \
    const complex<float> z = from_c(argument);                                                     \
    return (expression).to_c();                                                                    \
  }                                                                                                \
  extern "C" c_complex<double> KCC_MATH(name)(c_complex<double> argument) {                        \
    const complex<double> z = from_c(argument);                                                    \
    return (expression).to_c();                                                                    \
  }

template <class T> bool is_inf(complex<T> z) { return is_inf(z.re) || is_inf(z.im); }
template <class T> bool is_finite(complex<T> z) { return is_finite(z.re) && is_finite(z.im); }
template <class T> T larger_part(complex<T> z) { return larger(fabs(z.re), fabs(z.im)); }
template <class T> complex<T> scale(complex<T> z, int n) {
  return {scale(z.re, n), scale(z.im, n)};
}

// Like the real functions, these calls are lowered after the library has been linked.
inline complex<float> sqrt(complex<float> z) { return from_c(__builtin_csqrtf(z.to_c())); }
inline complex<double> sqrt(complex<double> z) { return from_c(__builtin_csqrt(z.to_c())); }

} // namespace kcc::detail
