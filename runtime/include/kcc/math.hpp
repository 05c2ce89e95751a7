// The elemental functions. Each takes scalars, on the host or in a kernel, and gives a scalar. If
// any argument is an array, a view or an expression, it gives an expression.
#pragma once

#include <kcc/detail/language.hpp>

#include <kcc/detail/array/functions.hpp>

/// Defines kcc::name, which applies `Operation`.
#define KCC_DETAIL_FUNCTION(name, arity, Operation)                                                \
  namespace kcc {                                                                                  \
  template <detail::arrays::operand... E>                                                          \
    requires(sizeof...(E) == (arity))                                                              \
  [[nodiscard]] constexpr auto name(const E &...operands) {                                        \
    return detail::arrays::apply<detail::arrays::Operation>(operands...);                          \
  }                                                                                                \
  }

/// The same for a new operation, whose inputs `Base` chooses and whose members follow.
#define KCC_DETAIL_OPERATION(name, arity, Base, ...)                                               \
  namespace kcc::detail::arrays {                                                                  \
  struct name##_function : Base {                                                                  \
    __VA_ARGS__                                                                                    \
  };                                                                                               \
  }                                                                                                \
  KCC_DETAIL_FUNCTION(name, arity, name##_function)

#define KCC_DETAIL_CALL(Domain, function)                                                          \
  template <Domain T, std::same_as<T>... Rest> auto operator()(T x, Rest... rest) const {          \
    return narrow<T>(function(widen(x), widen(rest)...));                                          \
  }

#define KCC_DETAIL_REAL(name, arity)                                                               \
  KCC_DETAIL_OPERATION(name, arity, in_inexact_type, KCC_DETAIL_CALL(real_number, std::name))
#define KCC_DETAIL_REAL_OR_COMPLEX(name)                                                           \
  KCC_DETAIL_OPERATION(name, 1, in_inexact_type, KCC_DETAIL_CALL(inexact_number, std::name))
#define KCC_DETAIL_FROM_C(name)                                                                    \
  KCC_DETAIL_OPERATION(name, 1, in_inexact_type, KCC_DETAIL_CALL(real_number, c::name))

/// Integers keep their type and take `Whole`.
#define KCC_DETAIL_ORDERED(name, arity, Whole)                                                     \
  KCC_DETAIL_OPERATION(                                                                            \
      name, arity, in_common_type,                                                                 \
      KCC_DETAIL_CALL(real_number, std::name) template <whole_number... T> constexpr auto          \
      operator()(T... x) const { return Whole()(x...); })

/// Tests both parts of a number, and combines the answers with `op`.
#define KCC_DETAIL_TEST(name, op)                                                                  \
  KCC_DETAIL_OPERATION(                                                                            \
      name, 1, in_inexact_type, template <inexact_number T> bool operator()(T x) const {           \
        return std::name(widen(real_part()(x))) op std::name(widen(imaginary_part()(x)));          \
      })

#define KCC_DETAIL_WITH_EXPONENT(name, function, convert_exponent)                                 \
  KCC_DETAIL_OPERATION(                                                                            \
      name, 2, with_exponent,                                                                      \
      template <real_number T, whole_number N> T operator()(T x, N n)                              \
          const { return function(widen(x), convert_exponent(n)); })

#define KCC_DETAIL_WITH_ORDER(name, library, Order)                                                \
  KCC_DETAIL_OPERATION(                                                                            \
      name, 2, with_order, template <whole_number N, real_number T> T operator()(N n, T x) const { \
        return library::name(to_order<Order>(n), widen(x));                                        \
      })

#define KCC_DETAIL_WITH_TWO_ORDERS(name)                                                           \
  KCC_DETAIL_OPERATION(                                                                            \
      name, 3, with_two_orders,                                                                    \
      template <whole_number N, whole_number M, real_number T> T operator()(N n, M m, T x)         \
          const { return std::name(to_order<unsigned>(n), to_order<unsigned>(m), widen(x)); })

// Exponentials, logarithms, powers and roots.
KCC_DETAIL_REAL_OR_COMPLEX(exp)
KCC_DETAIL_REAL_OR_COMPLEX(log)
KCC_DETAIL_REAL_OR_COMPLEX(log10)
KCC_DETAIL_REAL_OR_COMPLEX(sqrt)
KCC_DETAIL_REAL(exp2, 1)
KCC_DETAIL_REAL(expm1, 1)
KCC_DETAIL_REAL(log2, 1)
KCC_DETAIL_REAL(log1p, 1)
KCC_DETAIL_REAL(cbrt, 1)
KCC_DETAIL_REAL(hypot, 2)
KCC_DETAIL_FROM_C(exp10)
KCC_DETAIL_WITH_EXPONENT(powi, c::powi, to_order<int>)
KCC_DETAIL_FUNCTION(pow, 2, power)
KCC_DETAIL_FUNCTION(sigmoid, 1, logistic)

// Trigonometric and hyperbolic functions.
KCC_DETAIL_REAL_OR_COMPLEX(sin)
KCC_DETAIL_REAL_OR_COMPLEX(cos)
KCC_DETAIL_REAL_OR_COMPLEX(tan)
KCC_DETAIL_REAL_OR_COMPLEX(asin)
KCC_DETAIL_REAL_OR_COMPLEX(acos)
KCC_DETAIL_REAL_OR_COMPLEX(atan)
KCC_DETAIL_REAL_OR_COMPLEX(sinh)
KCC_DETAIL_REAL_OR_COMPLEX(cosh)
KCC_DETAIL_REAL_OR_COMPLEX(tanh)
KCC_DETAIL_REAL_OR_COMPLEX(asinh)
KCC_DETAIL_REAL_OR_COMPLEX(acosh)
KCC_DETAIL_REAL_OR_COMPLEX(atanh)
KCC_DETAIL_REAL(atan2, 2)

// Rounding and remainders.
KCC_DETAIL_ORDERED(ceil, 1, real_part)
KCC_DETAIL_ORDERED(floor, 1, real_part)
KCC_DETAIL_ORDERED(trunc, 1, real_part)
KCC_DETAIL_ORDERED(round, 1, real_part)
KCC_DETAIL_REAL(rint, 1)
KCC_DETAIL_REAL(nearbyint, 1)
KCC_DETAIL_REAL(lround, 1)
KCC_DETAIL_REAL(llround, 1)
KCC_DETAIL_REAL(lrint, 1)
KCC_DETAIL_REAL(llrint, 1)
KCC_DETAIL_REAL(remainder, 2)
KCC_DETAIL_FUNCTION(fmod, 2, truncated_remainder)

// Signs, extremes and products.
KCC_DETAIL_FUNCTION(abs, 1, absolute)
KCC_DETAIL_FUNCTION(minimum, 2, minimum)
KCC_DETAIL_FUNCTION(maximum, 2, maximum)
KCC_DETAIL_FUNCTION(fma, 3, fused_multiply_add)
KCC_DETAIL_ORDERED(fmin, 2, minimum)
KCC_DETAIL_ORDERED(fmax, 2, maximum)
KCC_DETAIL_REAL(fabs, 1)
KCC_DETAIL_REAL(copysign, 2)
KCC_DETAIL_REAL(fdim, 2)
KCC_DETAIL_REAL(lerp, 3)

// The parts of a number.
KCC_DETAIL_FUNCTION(real, 1, real_part)
KCC_DETAIL_FUNCTION(imag, 1, imaginary_part)
KCC_DETAIL_FUNCTION(conj, 1, conjugate)
KCC_DETAIL_FUNCTION(nextafter, 2, next_after)
KCC_DETAIL_FUNCTION(nexttoward, 2, next_toward)
KCC_DETAIL_REAL_OR_COMPLEX(arg)
KCC_DETAIL_REAL_OR_COMPLEX(proj)
KCC_DETAIL_REAL(ilogb, 1)
KCC_DETAIL_REAL(logb, 1)
KCC_DETAIL_WITH_EXPONENT(ldexp, std::ldexp, to_exponent)
KCC_DETAIL_WITH_EXPONENT(scalbn, std::ldexp, to_exponent)
KCC_DETAIL_WITH_EXPONENT(scalbln, std::ldexp, to_exponent)

// Classes and comparisons.
KCC_DETAIL_TEST(isnan, ||)
KCC_DETAIL_TEST(isinf, ||)
KCC_DETAIL_TEST(isfinite, &&)
KCC_DETAIL_FUNCTION(fpclassify, 1, classify)
KCC_DETAIL_FUNCTION(isnormal, 1, is_normal)
KCC_DETAIL_REAL(signbit, 1)
KCC_DETAIL_REAL(isgreater, 2)
KCC_DETAIL_REAL(isgreaterequal, 2)
KCC_DETAIL_REAL(isless, 2)
KCC_DETAIL_REAL(islessequal, 2)
KCC_DETAIL_REAL(islessgreater, 2)
KCC_DETAIL_REAL(isunordered, 2)

// Special functions.
KCC_DETAIL_REAL(erf, 1)
KCC_DETAIL_REAL(erfc, 1)
KCC_DETAIL_REAL(tgamma, 1)
KCC_DETAIL_REAL(lgamma, 1)
KCC_DETAIL_REAL(comp_ellint_1, 1)
KCC_DETAIL_REAL(comp_ellint_2, 1)
KCC_DETAIL_REAL(expint, 1)
KCC_DETAIL_REAL(riemann_zeta, 1)
KCC_DETAIL_REAL(beta, 2)
KCC_DETAIL_REAL(comp_ellint_3, 2)
KCC_DETAIL_REAL(cyl_bessel_i, 2)
KCC_DETAIL_REAL(cyl_bessel_j, 2)
KCC_DETAIL_REAL(cyl_bessel_k, 2)
KCC_DETAIL_REAL(cyl_neumann, 2)
KCC_DETAIL_REAL(ellint_1, 2)
KCC_DETAIL_REAL(ellint_2, 2)
KCC_DETAIL_REAL(ellint_3, 3)
KCC_DETAIL_FROM_C(j0)
KCC_DETAIL_FROM_C(j1)
KCC_DETAIL_FROM_C(y0)
KCC_DETAIL_FROM_C(y1)
KCC_DETAIL_WITH_ORDER(jn, c, int)
KCC_DETAIL_WITH_ORDER(yn, c, int)
KCC_DETAIL_WITH_ORDER(hermite, std, unsigned)
KCC_DETAIL_WITH_ORDER(laguerre, std, unsigned)
KCC_DETAIL_WITH_ORDER(legendre, std, unsigned)
KCC_DETAIL_WITH_ORDER(sph_bessel, std, unsigned)
KCC_DETAIL_WITH_ORDER(sph_neumann, std, unsigned)
KCC_DETAIL_WITH_TWO_ORDERS(assoc_laguerre)
KCC_DETAIL_WITH_TWO_ORDERS(assoc_legendre)
KCC_DETAIL_WITH_TWO_ORDERS(sph_legendre)

/// `a` where the condition is not zero, else `b`. Both are evaluated.
KCC_DETAIL_FUNCTION(where, 3, choose)

#undef KCC_DETAIL_CALL
#undef KCC_DETAIL_FROM_C
#undef KCC_DETAIL_FUNCTION
#undef KCC_DETAIL_OPERATION
#undef KCC_DETAIL_ORDERED
#undef KCC_DETAIL_REAL
#undef KCC_DETAIL_REAL_OR_COMPLEX
#undef KCC_DETAIL_TEST
#undef KCC_DETAIL_WITH_EXPONENT
#undef KCC_DETAIL_WITH_ORDER
#undef KCC_DETAIL_WITH_TWO_ORDERS
