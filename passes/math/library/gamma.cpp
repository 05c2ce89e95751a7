// The gamma function and its logarithm, from Stirling's series in twice the precision of double.
#include "passes/math/library/wide.hpp"

namespace kcc::detail {
namespace {

using precise = wide<double>;

constexpr precise precise_ln2{0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56};
constexpr precise precise_pi{0x1.921fb54442d18p+1, 0x1.1a62633145c07p-53};
constexpr precise half_log_two_pi{0x1.d67f1c864beb5p-1, -0x1.65b5a1b7ff5dfp-55};

/// From here up, the terms of Stirling's series below leave an error under 1e-22.
constexpr double stirling_start = 16;
/// Below this the function has no zeros that a double can come close to.
constexpr double reflection_start = -20;

/// The coefficients start with the constant term.
template <int N> double polynomial(double x, const double (&coefficients)[N]) {
  double sum = coefficients[N - 1];
  for (int i = N - 2; i >= 0; --i)
    sum = fma(sum, x, coefficients[i]);
  return sum;
}

/// log |x|, as n log 2 + 2 atanh s.
[[gnu::noinline]] precise log_magnitude(precise x) {
  if (x.high < 0)
    x = -x;
  int n = exponent_of(x.high);
  if (scale(x.high, -n) > 1.4142)
    ++n;
  const precise m{scale(x.high, -n), scale(x.low, -n)};
  const precise s = (m - precise{1}) / (m + precise{1});
  const precise square = s * s;
  static constexpr double tail[]{2. / 9,  2. / 11, 2. / 13, 2. / 15, 2. / 17, 2. / 19,
                                 2. / 21, 2. / 23, 2. / 25, 2. / 27, 2. / 29};
  precise series{polynomial(square.high, tail)};
#pragma clang loop unroll(full)
  for (int k = 7; k >= 1; k -= 2)
    series = series * square + precise{2} / precise{static_cast<double>(k)};
  return precise{static_cast<double>(n)} * precise_ln2 + s * series;
}

[[gnu::noinline]] precise stirling(precise x) {
  // B(2k) / (2k (2k - 1)) for the Bernoulli numbers B, from k = 2.
  static constexpr double tail[]{-1. / 360,       1. / 1260,       -1. / 1680,
                                 1. / 1188,       -691. / 360360,  1. / 156,
                                 -3617. / 122400, 43867. / 244188, -174611. / 125400};
  const precise inverse = precise{1} / x;
  const double square = inverse.high * inverse.high;
  const precise series = precise{1} / precise{12} + precise{square * polynomial(square, tail)};
  return (x - precise{0.5}) * (log_magnitude(x) - precise{1}) + (half_log_two_pi - precise{0.5}) +
         inverse * series;
}

/// log |gamma(x)|, for 1e-20 < |x| < 1e300 and away from the poles.
precise log_gamma(double x) {
  if (x < reflection_start) {
    const precise angle = precise_pi * precise{x - rint(x)};
    const precise sine = precise::sum(sin(angle.high), angle.low * cos(angle.high));
    return log_magnitude(precise_pi / (sine * precise{x})) - stirling({-x});
  }
  if (x >= stirling_start)
    return stirling({x});
  precise product{1};
  int steps = 0;
  for (; x + steps < stirling_start; ++steps)
    product = product * precise::sum(x, steps);
  return stirling(precise::sum(x, steps)) - log_magnitude(product);
}

bool is_pole(double x) { return x <= 0 && x == rint(x); }

int gamma_sign(double x) {
  if (x == 0)
    return __builtin_signbit(x) ? -1 : 1;
  const double half = trunc(x) / 2;
  return x < 0 && !is_pole(x) && half == trunc(half) ? -1 : 1;
}

double log_gamma(double x, int *sign) {
  *sign = gamma_sign(x);
  if (!is_finite(x))
    return fabs(x);
  if (is_pole(x))
    return infinity<double>;
  if (fabs(x) <= 1e-20)
    return -log(fabs(x));
  if (x >= 1e300)
    return x * (log(x) - 1);
  // Near the zeros at 1 and 2, only a Taylor series keeps the relative error small.
  static constexpr double at_one[]{-0.57721566490153286061, 0.82246703342411321824,
                                   -0.40068563438653142847, 0.27058080842778454788,
                                   -0.20738555102867398527};
  static constexpr double at_two[]{0.42278433509846713939, 0.32246703342411321824,
                                   -0.06735230105319809513, 0.02058080842778454788,
                                   -0.00738555102867398527};
  if (fabs(x - 1) < 0x1p-12)
    return x == 1 ? 0 : (x - 1) * polynomial(x - 1, at_one);
  if (fabs(x - 2) < 0x1p-12)
    return (x - 2) * polynomial(x - 2, at_two);
  return log_gamma(x).high;
}

double factorial(int n) {
  precise product{1};
  for (int k = 2; k <= n; ++k)
    product = product * precise{static_cast<double>(k)};
  return product.high;
}

double gamma(double x) {
  if (fabs(x) <= 1e-20)
    return 1 / x;
  if (is_nan(x) || is_pole(x))
    return not_a_number<double>;
  if (x >= 172)
    return infinity<double>;
  if (x == rint(x))
    return factorial(static_cast<int>(x) - 1);
  const precise logarithm = log_gamma(x);
  const double magnitude = exp(logarithm.high);
  return gamma_sign(x) * (is_inf(magnitude) ? magnitude : fma(magnitude, logarithm.low, magnitude));
}

} // namespace

extern "C" {
double KCC_MATH(tgamma)(double x) { return gamma(x); }
float KCC_MATH(tgammaf)(float x) { return static_cast<float>(gamma(x)); }
double KCC_MATH(lgamma_r)(double x, int *sign) { return log_gamma(x, sign); }
float KCC_MATH(lgammaf_r)(float x, int *sign) { return static_cast<float>(log_gamma(x, sign)); }

// C's lgamma stores the sign in a global, which would be a race between threads.
double lgamma_r(double, int *);
float lgammaf_r(float, int *);

double KCC_MATH(lgamma)(double x) {
  int sign = 0;
  return lgamma_r(x, &sign);
}

float KCC_MATH(lgammaf)(float x) {
  int sign = 0;
  return lgammaf_r(x, &sign);
}
}

} // namespace kcc::detail
