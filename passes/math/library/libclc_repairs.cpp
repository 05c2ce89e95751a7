// Functions of libclc, corrected for the arguments on which they depart from C.
#include "passes/math/library/real.hpp"

#define KCC_LIBCLC(name) __libclc_##name

namespace kcc::detail {

extern "C" {

// These double functions turn -0 into +0.
#define KCC_KEEP_ZERO(name)                                                                        \
  float KCC_LIBCLC(name##f)(float);                                                                \
  double KCC_LIBCLC(name)(double);                                                                 \
  float KCC_MATH(name##f)(float x) { return KCC_LIBCLC(name##f)(x); }                              \
  double KCC_MATH(name)(double x) { return x == 0 ? x : KCC_LIBCLC(name)(x); }
KCC_KEEP_ZERO(asin)
KCC_KEEP_ZERO(atan)
KCC_KEEP_ZERO(erf)
KCC_KEEP_ZERO(expm1)
KCC_KEEP_ZERO(sin)
KCC_KEEP_ZERO(tan)

// These float functions return zero where the result is subnormal.
#define KCC_KEEP_SUBNORMALS(name)                                                                  \
  float KCC_LIBCLC(name##f)(float);                                                                \
  double KCC_LIBCLC(name)(double);                                                                 \
  double KCC_MATH(name)(double x) { return KCC_LIBCLC(name)(x); }
KCC_KEEP_SUBNORMALS(erfc)
KCC_KEEP_SUBNORMALS(exp)
KCC_KEEP_SUBNORMALS(exp2)

float KCC_MATH(erfcf)(float x) {
  return x > 9 ? static_cast<float>(KCC_LIBCLC(erfc)(x)) : KCC_LIBCLC(erfcf)(x);
}

float KCC_MATH(expf)(float x) {
  constexpr float exp_minus_64 = 1.603810890548638e-28F;
  const bool tiny = x < -87.33F;
  return KCC_LIBCLC(expf)(tiny ? x + 64 : x) * (tiny ? exp_minus_64 : 1);
}

float KCC_MATH(exp2f)(float x) {
  const bool tiny = x < -125;
  return KCC_LIBCLC(exp2f)(tiny ? x + 64 : x) * (tiny ? 0x1p-64F : 1);
}

float KCC_LIBCLC(powf)(float, float);
double KCC_LIBCLC(pow)(double, double);

float KCC_MATH(powf)(float x, float y) { return KCC_LIBCLC(powf)(x, y); }

// A huge exponent overflows inside libclc. Beyond 2^63, only its sign matters.
double KCC_MATH(pow)(double x, double y) {
  return KCC_LIBCLC(pow)(x, fabs(y) > 0x1p63 ? copysign(0x1p63, y) : y);
}
}

} // namespace kcc::detail
