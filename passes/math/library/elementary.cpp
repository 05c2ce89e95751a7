// Elementary functions that kcc builds on those of libdevice, libclc or the C library.
#include "passes/math/library/real.hpp"

// A guard takes a function's place, and reaches that function under its unguarded name.
#define KCC_GUARD(name) __kcc_guard_##name
#define KCC_UNGUARDED(name) __kcc_unguarded_##name

namespace kcc::detail {
namespace {

/// Multiplies out whole powers while every product is exact. Returns 0 if one is not.
template <class T> T exact_power(T x, T y) {
  // Within these limits the residual of a product neither overflows nor underflows.
  constexpr T large = power_of_two<T>(format<T>::max_exponent - 2 * format<T>::digits);
  const auto multiply = [](T a, T b) {
    const T product = a * b;
    const bool in_range = fabs(product) < large && fabs(product) > 1 / large;
    return in_range && fma(a, b, -product) == 0 ? product : T{0};
  };
  if (y != trunc(y) || fabs(y) > format<T>::max_exponent)
    return 0;
  T power = 1;
  for (auto n = static_cast<unsigned>(fabs(y)); n != 0 && power != 0; n /= 2) {
    if (x == 0)
      return 0;
    if (n % 2 == 1)
      power = multiply(power, x);
    x = multiply(x, x);
  }
  return y < 0 && power != 0 ? 1 / power : power;
}

/// For a constant n, which --math=fast makes out of pow, this unrolls to a few products.
template <class T> T repeated_product(T x, int n) {
  T power = 1;
  for (int rest = n; rest != 0; rest /= 2, x *= x)
    if (rest % 2 != 0)
      power *= x;
  return n < 0 ? 1 / power : power;
}

} // namespace

#define KCC_DEFINE(T, f)                                                                           \
  T KCC_UNGUARDED(pow##f)(T, T);                                                                   \
  T KCC_GUARD(pow##f)(T x, T y) {                                                                  \
    if (y == 2)                                                                                    \
      return x * x;                                                                                \
    const T exact = exact_power(x, y);                                                             \
    return exact != 0 ? exact : KCC_UNGUARDED(pow##f)(x, y);                                       \
  }                                                                                                \
  T KCC_MATH(powi##f)(T x, int n) { return repeated_product(x, n); }                               \
  void KCC_MATH(sincos##f)(T x, T sine[], T cosine[]) {                                            \
    *sine = sin(x);                                                                                \
    *cosine = cos(x);                                                                              \
  }

extern "C" {
KCC_DEFINE(float, f)
KCC_DEFINE(double, )
}

} // namespace kcc::detail
