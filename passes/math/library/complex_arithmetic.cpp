// Complex products, quotients and roots, with the special values of C's Annex G.
#include "passes/math/library/complex.hpp"

namespace kcc::detail {
namespace {

template <class T> complex<T> plain_product(complex<T> z, complex<T> w) {
  return {z.re * w.re - z.im * w.im, z.re * w.im + z.im * w.re};
}

template <class T> complex<T> conjugate(complex<T> z) { return {z.re, -z.im}; }
template <class T> complex<T> operator*(T x, complex<T> z) { return {x * z.re, x * z.im}; }
template <class T> bool is_lost(complex<T> z) { return is_nan(z.re) && is_nan(z.im); }

/// A finite number that points the same way as z, which may have infinite or NaN parts.
template <class T> complex<T> direction(complex<T> z) {
  const auto part = [infinite = is_inf(z)](T x) {
    return infinite || is_nan(x) ? copysign(is_inf(x) ? T{1} : T{0}, x) : x;
  };
  return {part(z.re), part(z.im)};
}

template <class T> complex<T> multiply(complex<T> z, complex<T> w) {
  const complex<T> product = plain_product(z, w);
  if (!is_lost(product))
    return product;
  const bool overflowed =
      is_inf(z.re * w.re) || is_inf(z.im * w.im) || is_inf(z.re * w.im) || is_inf(z.im * w.re);
  if (is_inf(z) || is_inf(w) || overflowed)
    return infinity<T> * plain_product(direction(z), direction(w));
  return product;
}

template <class T> complex<T> plain_quotient(complex<T> z, complex<T> w) {
  const complex<T> numerator = plain_product(z, conjugate(w));
  const T norm = w.re * w.re + w.im * w.im;
  return {numerator.re / norm, numerator.im / norm};
}

/// Out of line, because few quotients need it. A struct would be passed through memory.
template <class T> [[gnu::noinline]] complex<T> extreme_quotient(T a, T b, T c, T d) {
  const complex<T> z{a, b}, w{c, d};
  const bool by_zero = w.re == 0 && w.im == 0;
  if (is_finite(z) && is_finite(w) && !by_zero) {
    // The numerator goes near the top of the range, so that its smaller part keeps its digits.
    const T size = larger_part(z);
    const int z_shift = size == 0 ? 0 : format<T>::max_exponent - 3 - exponent_of(size);
    const int w_shift = -exponent_of(larger_part(w));
    return scale(plain_quotient(scale(z, z_shift), scale(w, w_shift)), w_shift - z_shift);
  }
  if (by_zero)
    return copysign(infinity<T>, w.re) * z;
  if (is_inf(z) && is_finite(w))
    return infinity<T> * plain_product(direction(z), conjugate(w));
  if (is_finite(z) && is_inf(w)) {
    const complex<T> toward = plain_product(z, conjugate(direction(w)));
    return {copysign(T{0}, toward.re), copysign(T{0}, toward.im)};
  }
  return {not_a_number<T>, not_a_number<T>};
}

template <class T> complex<T> divide(complex<T> z, complex<T> w) {
  constexpr T large = power_of_two<T>(format<T>::max_exponent / 4);
  const T z_size = fabs(z.re) + fabs(z.im);
  const T w_size = fabs(w.re) + fabs(w.im);
  // One branch, whose odds a vectoriser can then read.
  const bool is_usual = (z_size < large) & ((z_size > 1 / large) | (z_size == 0)) &
                        (w_size < large) & (w_size > 1 / large);
  if (is_usual) [[likely]]
    return plain_quotient(z, w);
  return extreme_quotient(z.re, z.im, w.re, w.im);
}

template <class T> complex<T> root(complex<T> z) {
  if (is_inf(z.im))
    return {infinity<T>, z.im};
  if (is_inf(z.re)) {
    const T other = is_nan(z.im) ? z.im : T{0};
    return z.re > 0 ? complex<T>{z.re, copysign(other, z.im)}
                    : complex<T>{other, copysign(z.re, z.im)};
  }
  if (z.re == 0 && z.im == 0)
    return {0, z.im};

  constexpr T boost = power_of_two<T>(format<T>::digits);
  const T size = larger_part(z);
  const T unit = size > format<T>::max / 4 ? 2 : size < format<T>::min * boost ? 1 / boost : 1;
  const complex<T> scaled = 1 / (unit * unit) * z;
  const T major = unit * sqrt((fabs(scaled.re) + hypot(scaled.re, scaled.im)) / 2);
  const T minor = fabs(z.im) / (2 * major);
  return z.re >= 0 ? complex<T>{major, copysign(minor, z.im)}
                   : complex<T>{minor, copysign(major, z.im)};
}

template <class T> complex<T> project(complex<T> z) {
  return is_inf(z) ? complex<T>{infinity<T>, copysign(T{0}, z.im)} : z;
}

} // namespace

KCC_DEFINE_COMPLEX(csqrt, root(z))
KCC_DEFINE_COMPLEX(cproj, project(z))

#define KCC_DEFINE(T, f, mode)                                                                     \
  c_complex<T> KCC_MATH(__mul##mode##3)(T a, T b, T c, T d) {                                      \
    return multiply<T>({a, b}, {c, d}).to_c();                                                     \
  }                                                                                                \
  c_complex<T> KCC_MATH(__div##mode##3)(T a, T b, T c, T d) {                                      \
    return divide<T>({a, b}, {c, d}).to_c();                                                       \
  }                                                                                                \
  T KCC_MATH(cabs##f)(c_complex<T> z) { return hypot(__real__ z, __imag__ z); }                    \
  T KCC_MATH(carg##f)(c_complex<T> z) { return atan2(__imag__ z, __real__ z); }

extern "C" {
KCC_DEFINE(float, f, sc)
KCC_DEFINE(double, , dc)
}

} // namespace kcc::detail
