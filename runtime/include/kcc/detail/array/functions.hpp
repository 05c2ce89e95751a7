// The elemental functions that need more than a call of the standard one.
#pragma once

#include <kcc/detail/array/operations.hpp>

namespace kcc::detail::arrays {

/// Integer arrays take the narrowest type that holds them, as in NumPy, and integer scalars
/// double, as in <cmath>.
template <class... Operands> constexpr auto inexact_type() {
  using mix = mix_t<Operands...>;
  if constexpr (!whole_number<typename mix::common>)
    return is<typename mix::common>();
  else if constexpr (mix::has_array && std::same_as<typename mix::common, typename mix::element>)
    return is<common_t<array_of<inexact_t<typename Operands::element>>...>>();
  else
    return is<double>();
}
template <class... Operands> using inexact_common_t = decltype(inexact_type<Operands...>())::type;

struct in_inexact_type {
  template <class... O> using inputs_for = all_as<inexact_common_t<O...>, O...>;
};
/// Each operand alone: an integer order or exponent stays one, and the other becomes inexact.
template <bool... IsInteger> struct in_mixed_types {
  template <class... O>
  using inputs_for = inputs<either<IsInteger, own_t<O>, inexact_common_t<O>>...>;
};
using with_exponent = in_mixed_types<false, true>;
using with_order = in_mixed_types<true, false>;
using with_two_orders = in_mixed_types<true, true, false>;

/// Rounds the float result of a function of small floats back to their type.
template <class T, class Result> constexpr auto narrow(Result result) {
  return static_cast<either<std::same_as<Result, widened_t<T>>, T, Result>>(result);
}

/// Any exponent past this has the same effect as the limit.
template <whole_number T> constexpr int to_exponent(T n) {
  constexpr int limit = 1 << 20;
  return std::cmp_less(+n, -limit)     ? -limit
         : std::cmp_greater(+n, limit) ? limit
                                       : static_cast<int>(n);
}

template <class Order, whole_number T> constexpr Order to_order(T n) {
  if (!std::in_range<Order>(+n))
    kcc_device_fail("the order of a function is out of range");
  return static_cast<Order>(n);
}

struct absolute : in_common_type {
  template <number T> constexpr auto operator()(T x) const {
    if constexpr (whole_number<T>)
      return std::cmp_less(+x, 0) ? static_cast<T>(-wrapping(x)) : x;
    else
      return narrow<T>(std::abs(widen(x)));
  }
};

struct power : in_numeric_type {
  template <integer_number T> constexpr T operator()(T base, T exponent) const {
    if (std::cmp_less(+exponent, 0))
      kcc_device_fail("an integer cannot be raised to a negative power; cast it to a float type");
    T result = 1;
    for (auto bits = wrapping(exponent); bits != 0; bits >>= 1, base = multiply()(base, base))
      result = multiply()(result, (bits & 1) != 0 ? base : T{1});
    return result;
  }
  template <real_number T> T operator()(T base, T exponent) const {
    return std::pow(widen(base), widen(exponent));
  }
  /// The library's exp(y * log(x)) is inexact for small whole exponents, and NaN for 0 to the 0.
  template <complex_number T> T operator()(T base, T exponent) const {
    constexpr int multiplied_below = 100;
    const auto n = exponent.real();
    if (exponent.imag() != 0 || n != std::trunc(n) || std::abs(n) >= multiplied_below)
      return std::pow(base, exponent);
    T result = 1;
    for (auto bits = static_cast<unsigned>(std::abs(n)); bits != 0; bits >>= 1, base *= base)
      if ((bits & 1) != 0)
        result *= base;
    return n < 0 ? T{1} / result : result;
  }
};

struct fused_multiply_add : in_inexact_type {
  template <std::floating_point T> T operator()(T a, T b, T c) const { return std::fma(a, b, c); }

  /// The product is exact in double. The sum is rounded to odd, so that T rounds only once.
  template <small_floating T> T operator()(T a, T b, T c) const {
    const double product = convert<double>(a) * convert<double>(b), term = convert<double>(c);
    const double sum = product + term, term_kept = sum - product;
    const double lost = (product - (sum - term_kept)) + (term - term_kept);
    auto bits = __builtin_bit_cast(std::uint64_t, sum);
    if (lost < 0 || lost > 0)
      bits = (bits - std::uint64_t{(lost < 0) != (sum < 0)}) | 1;
    return __builtin_bit_cast(double, bits);
  }
};

struct next_toward {
  template <class A, class B> using inputs_for = inputs<inexact_common_t<A>, double>;

  template <real_number T> T operator()(T from, double to) const {
    const auto start = convert<double>(from);
    if (!(start < to || start > to))
      return convert<T>(std::isnan(start) ? start : to);
    if constexpr (small_floating<T>) {
      const int step = (start < to) == (start > 0) ? 1 : -1;
      const int bits = start == 0 ? (start < to ? 0x0001 : 0x8001)
                                  : __builtin_bit_cast(std::uint16_t, from) + step;
      return __builtin_bit_cast(T, static_cast<std::uint16_t>(bits));
    } else {
      constexpr T far = std::numeric_limits<T>::infinity();
      return std::nextafter(from, start < to ? far : -far);
    }
  }
};

struct next_after : in_inexact_type {
  template <real_number T> T operator()(T from, T to) const {
    return next_toward()(from, convert<double>(to));
  }
};

struct classify : in_inexact_type {
  template <real_number T> int operator()(T x) const {
    const bool is_tiny = widen(x) != 0 && absolute()(x) < std::numeric_limits<T>::min();
    return is_tiny ? FP_SUBNORMAL : std::fpclassify(widen(x));
  }
};

struct is_normal : in_inexact_type {
  template <real_number T> bool operator()(T x) const { return classify()(x) == FP_NORMAL; }
};

struct real_part : in_common_type {
  template <ordered_number T> constexpr T operator()(T x) const { return x; }
  template <complex_number T> constexpr auto operator()(T z) const { return z.real(); }
};

struct imaginary_part : in_common_type {
  template <ordered_number T> constexpr T operator()(T) const { return T(); }
  template <complex_number T> constexpr auto operator()(T z) const { return z.imag(); }
};

struct conjugate : in_numeric_type {
  template <ordered_number T> constexpr T operator()(T x) const { return x; }
  template <complex_number T> constexpr T operator()(T z) const { return std::conj(z); }
};

/// The exponential is never above 1, so it cannot overflow, and tiny results keep their digits.
struct logistic : in_inexact_type {
  template <real_number T> T operator()(T x) const {
    const widened_t<T> small = std::exp(-std::abs(widen(x)));
    return (widen(x) < 0 ? small : 1) / (1 + small);
  }
};

// The C library's functions that have no overloads in std.
#define KCC_DETAIL_OVERLOAD(name, for_float, for_double)                                           \
  template <class... A> auto name(A... arguments) {                                                \
    if constexpr ((std::same_as<A, float> || ...))                                                 \
      return for_float(arguments...);                                                              \
    else                                                                                           \
      return for_double(arguments...);                                                             \
  }
namespace c {
KCC_DETAIL_OVERLOAD(exp10, ::exp10f, ::exp10)
KCC_DETAIL_OVERLOAD(powi, __builtin_powif, __builtin_powi)
KCC_DETAIL_OVERLOAD(j0, ::j0f, ::j0)
KCC_DETAIL_OVERLOAD(j1, ::j1f, ::j1)
KCC_DETAIL_OVERLOAD(jn, ::jnf, ::jn)
KCC_DETAIL_OVERLOAD(y0, ::y0f, ::y0)
KCC_DETAIL_OVERLOAD(y1, ::y1f, ::y1)
KCC_DETAIL_OVERLOAD(yn, ::ynf, ::yn)
} // namespace c
#undef KCC_DETAIL_OVERLOAD

} // namespace kcc::detail::arrays
