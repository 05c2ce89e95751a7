// The complex transcendental functions, with the special values and branch cuts of C's Annex G.
#include "passes/math/library/complex.hpp"
#include "passes/math/library/wide.hpp"

namespace kcc::detail {
namespace {

/// The largest whole number whose exponential is finite.
template <class T> constexpr T exp_limit = static_cast<int>(format<T>::max_exponent * ln2<T>);

/// weight * e^x * z, which may be finite although e^x is not.
template <class T> complex<T> times_exp(complex<T> z, T x, T weight) {
  for (int i = 0; i < 2 && x > exp_limit<T>; ++i) {
    const T factor = weight * exp(exp_limit<T>);
    z = {z.re * factor, z.im * factor};
    x -= exp_limit<T>;
    weight = 1;
  }
  const T factor = weight * exp(x);
  return {z.re * factor, z.im * factor};
}

template <class T> complex<T> exponential(complex<T> z) {
  if (is_inf(z.re) && !is_finite(z.im))
    return z.re < 0 ? complex<T>{0, copysign(T{0}, z.im)} : complex<T>{z.re, not_a_number<T>};
  const complex<T> result = times_exp<T>({cos(z.im), sin(z.im)}, z.re, 1);
  return {result.re, z.im == 0 ? z.im : result.im};
}

template <class T> T log_magnitude(complex<T> z) {
  const T size = larger_part(z);
  if (size > T{0.5} && size < 2) {
    // Near the unit circle, |z|^2 - 1 cancels.
    const wide<T> excess =
        wide<T>::product(size, size) - wide<T>{1} +
        wide<T>::product(smaller(fabs(z.re), fabs(z.im)), smaller(fabs(z.re), fabs(z.im)));
    if (!is_nan(z.re) && !is_nan(z.im))
      return log1p(excess.high) / 2;
  }
  const int shift = size > format<T>::max / 2 ? -1 : size < format<T>::min ? format<T>::digits : 0;
  const T factor = power_of_two<T>(shift);
  return log(hypot(z.re * factor, z.im * factor)) - static_cast<T>(shift) * ln2<T>;
}

template <class T> complex<T> logarithm(complex<T> z) {
  return {log_magnitude(z), atan2(z.im, z.re)};
}

template <class T> c_complex<T> power(c_complex<T> base, c_complex<T> exponent) {
  return exponential(from_c(exponent * logarithm(from_c(base)).to_c())).to_c();
}

/// (cosh x * z.re, sinh x * z.im)
template <class T> complex<T> times_hyperbolic(complex<T> z, T x) {
  if (fabs(x) > exp_limit<T>)
    return times_exp<T>({z.re, x < 0 ? -z.im : z.im}, fabs(x), T{0.5});
  return {cosh(x) * z.re, sinh(x) * z.im};
}

template <class T> complex<T> hyperbolic_cosine(complex<T> z) {
  if (!is_finite(z.im))
    return {is_inf(z.re) ? infinity<T> : not_a_number<T>, z.re == 0 ? T{0} : not_a_number<T>};
  const complex<T> result = times_hyperbolic<T>({cos(z.im), sin(z.im)}, z.re);
  return {result.re, z.im == 0 ? copysign(T{0}, z.re) * z.im : result.im};
}

template <class T> complex<T> hyperbolic_sine(complex<T> z) {
  if (!is_finite(z.im))
    return {z.re == 0 || is_inf(z.re) ? z.re : not_a_number<T>, not_a_number<T>};
  const complex<T> swapped = times_hyperbolic<T>({sin(z.im), cos(z.im)}, z.re);
  return {swapped.im, z.im == 0 ? z.im : swapped.re};
}

template <class T> complex<T> hyperbolic_tangent(complex<T> z) {
  if (is_inf(z.re) && !is_finite(z.im))
    return {copysign(T{1}, z.re), copysign(T{0}, z.im)};
  if (!is_finite(z.im))
    return {z.re == 0 ? z.re : not_a_number<T>, not_a_number<T>};
  const T sine = sin(z.im);
  const T cosine = cos(z.im);
  if (fabs(z.re) > format<T>::digits * ln2<T>) {
    const T decay = exp(-fabs(z.re));
    return {copysign(T{1}, z.re), 4 * sine * cosine * decay * decay};
  }
  const T growth = sinh(z.re);
  const T norm = growth * growth + cosine * cosine;
  return {growth * cosh(z.re) / norm, z.im == 0 ? z.im : sine * cosine / norm};
}

/// Whether z^2 +- 1 rounds to z^2.
template <class T> bool dwarfs_one(complex<T> z) {
  return is_inf(z) || larger_part(z) > 1 / format<T>::epsilon;
}

// Kahan's formulas for the inverse sine and cosine: the roots of 1 - z and 1 + z carry the sign of
// zero onto the branch cuts, and none of the sums cancels.
template <class T> complex<T> inverse_sine(complex<T> z) {
  if (dwarfs_one(z))
    return {atan2(z.re, fabs(z.im)), copysign(log_magnitude(z) + ln2<T>, z.im)};
  const complex<T> a = sqrt(complex<T>{1 - z.re, -z.im});
  const complex<T> b = sqrt(complex<T>{1 + z.re, z.im});
  return {z.re == 0 ? z.re : atan2(z.re, a.re * b.re - a.im * b.im),
          asinh(a.re * b.im - a.im * b.re)};
}

template <class T> complex<T> inverse_cosine(complex<T> z) {
  if (dwarfs_one(z))
    return {atan2(fabs(z.im), z.re), -copysign(log_magnitude(z) + ln2<T>, z.im)};
  const complex<T> a = sqrt(complex<T>{1 - z.re, -z.im});
  const complex<T> b = sqrt(complex<T>{1 + z.re, z.im});
  return {z.re == 0 ? pi<T> / 2 : 2 * atan2(a.re, b.re), asinh(b.re * a.im - b.im * a.re)};
}

template <class T> complex<T> inverse_hyperbolic_cosine(complex<T> z) {
  const complex<T> angle = inverse_cosine(z);
  return {fabs(angle.im), copysign(angle.re, z.im)};
}

template <class T> complex<T> inverse_hyperbolic_tangent(complex<T> z) {
  if (dwarfs_one(z)) {
    const T half_size = hypot(z.re / 2, z.im / 2);
    return {is_inf(z) ? copysign(T{0}, z.re) : z.re / 4 / half_size / half_size,
            is_finite(z) || is_inf(z) ? (is_nan(z.im) ? z.im : copysign(pi<T> / 2, z.im))
                                      : not_a_number<T>};
  }
  const T x = fabs(z.re);
  const T y = fabs(z.im);
  const T re = x == 1 && y < format<T>::epsilon ? (ln2<T> - log(y)) / 2
                                                : log1p(4 * x / ((1 - x) * (1 - x) + y * y)) / 4;
  return {x == 0 ? z.re : copysign(re, z.re), atan2(2 * z.im, (1 - x) * (1 + x) - y * y) / 2};
}

} // namespace

KCC_DEFINE_COMPLEX(cexp, exponential(z))
KCC_DEFINE_COMPLEX(clog, logarithm(z))
KCC_DEFINE_COMPLEX(csinh, hyperbolic_sine(z))
KCC_DEFINE_COMPLEX(ccosh, hyperbolic_cosine(z))
KCC_DEFINE_COMPLEX(ctanh, hyperbolic_tangent(z))
KCC_DEFINE_COMPLEX(csin, hyperbolic_sine(z.times_i()).over_i())
KCC_DEFINE_COMPLEX(ccos, hyperbolic_cosine(z.times_i()))
KCC_DEFINE_COMPLEX(ctan, hyperbolic_tangent(z.times_i()).over_i())
KCC_DEFINE_COMPLEX(casin, inverse_sine(z))
KCC_DEFINE_COMPLEX(cacos, inverse_cosine(z))
KCC_DEFINE_COMPLEX(catan, inverse_hyperbolic_tangent(z.times_i()).over_i())
KCC_DEFINE_COMPLEX(casinh, inverse_sine(z.times_i()).over_i())
KCC_DEFINE_COMPLEX(cacosh, inverse_hyperbolic_cosine(z))
KCC_DEFINE_COMPLEX(catanh, inverse_hyperbolic_tangent(z))

extern "C" c_complex<float> KCC_MATH(cpowf)(c_complex<float> z, c_complex<float> w) {
  return power<float>(z, w);
}

extern "C" c_complex<double> KCC_MATH(cpow)(c_complex<double> z, c_complex<double> w) {
  return power<double>(z, w);
}

} // namespace kcc::detail
