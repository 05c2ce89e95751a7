// What the operators do to single elements. Each operation's base chooses its input types.
#pragma once

#include <kcc/detail/array/expression.hpp>

#include <cmath>

namespace kcc::detail::arrays {

template <class T, class... Operands> using all_as = inputs<either<true, T, Operands>...>;

struct in_common_type {
  template <class... O> using inputs_for = all_as<common_t<O...>, O...>;
};
/// For operations that mean nothing on bools, which NumPy then takes as int8.
struct in_numeric_type {
  template <class... O>
  using inputs_for =
      all_as<either<std::same_as<common_t<O...>, bool>, std::int8_t, common_t<O...>>, O...>;
};
struct in_bool {
  template <class... O> using inputs_for = all_as<bool, O...>;
};
/// Integers compare by value, whatever their widths and signs.
struct in_comparable_types {
  template <class... O>
  using inputs_for =
      either<(whole_number<own_t<O>> && ...), inputs<own_t<O>...>, all_as<common_t<O...>, O...>>;
};

template <class T>
concept integer_number = whole_number<T> && !std::same_as<T, bool>;
template <class T>
concept negatable = number<T> && !std::same_as<T, bool>;

/// Integers go through an unsigned type, so that they wrap instead of overflowing.
template <class T> constexpr auto wrapping(T value) {
  if constexpr (whole_number<T>)
    return static_cast<std::make_unsigned_t<decltype(+value)>>(+value);
  else
    return value;
}

template <class T> constexpr widened_t<T> widen(T value) { return value; }

struct add : in_common_type {
  template <number T> constexpr T operator()(T a, T b) const {
    return static_cast<T>(wrapping(a) + wrapping(b));
  }
};

struct subtract : in_common_type {
  template <negatable T> constexpr T operator()(T a, T b) const {
    return static_cast<T>(wrapping(a) - wrapping(b));
  }
};

struct multiply : in_common_type {
  template <number T> constexpr T operator()(T a, T b) const {
    const auto product = wrapping(a) * wrapping(b);
    return static_cast<T>(product);
  }
};

struct divide {
  template <class... O>
  using inputs_for = all_as<either<whole_number<common_t<O...>>, double, common_t<O...>>, O...>;

  template <inexact_number T> constexpr T operator()(T a, T b) const { return a / b; }
};

struct negate : in_common_type {
  template <negatable T> constexpr T operator()(T x) const { return static_cast<T>(-wrapping(x)); }
};

struct positive : in_common_type {
  template <negatable T> constexpr T operator()(T x) const { return x; }
};

/// Has the sign of `a`. An integer divisor of 0 gives 0.
struct truncated_remainder : in_numeric_type {
  template <integer_number T> constexpr T operator()(T a, T b) const {
    return std::cmp_equal(+b, -1) || b == 0 ? T() : static_cast<T>(a % b);
  }
  template <real_number T> T operator()(T a, T b) const { return std::fmod(widen(a), widen(b)); }
};

/// Has the sign of `b`, as Python's % does.
struct floored_remainder : in_numeric_type {
  template <integer_number T> constexpr T operator()(T a, T b) const {
    const T rest = truncated_remainder()(a, b);
    return rest != 0 && std::cmp_less(+rest, 0) != std::cmp_less(+b, 0) ? add()(rest, b) : rest;
  }
  template <real_number T> T operator()(T a, T b) const {
    const widened_t<T> divisor = b, rest = std::fmod(widen(a), divisor);
    if (rest == 0)
      return std::copysign(rest, divisor);
    return (rest < 0) != (divisor < 0) ? rest + divisor : rest;
  }
};

// A count that is negative or at least the width shifts every bit out.
struct shift_left : in_numeric_type {
  template <integer_number T> constexpr T operator()(T a, T count) const {
    return wrapping(count) < 8 * sizeof(T) ? static_cast<T>(wrapping(a) << count) : T();
  }
};
struct shift_right : in_numeric_type {
  template <integer_number T> constexpr T operator()(T a, T count) const {
    return static_cast<T>(wrapping(count) < 8 * sizeof(T) ? a >> count
                                                          : a >> (8 * sizeof(T) - 1) >> 1);
  }
};

#define KCC_DETAIL_BIT_OPERATION(name, Base, op)                                                   \
  struct name : Base {                                                                             \
    template <whole_number T> constexpr T operator()(T a, T b) const {                             \
      return static_cast<T>(a op b);                                                               \
    }                                                                                              \
  };
KCC_DETAIL_BIT_OPERATION(bit_and, in_common_type, &)
KCC_DETAIL_BIT_OPERATION(bit_or, in_common_type, |)
KCC_DETAIL_BIT_OPERATION(bit_xor, in_common_type, ^)
KCC_DETAIL_BIT_OPERATION(logical_and, in_bool, &)
KCC_DETAIL_BIT_OPERATION(logical_or, in_bool, |)
#undef KCC_DETAIL_BIT_OPERATION

struct bit_not : in_common_type {
  template <whole_number T> constexpr T operator()(T x) const {
    return bit_xor()(x, static_cast<T>(-1));
  }
};

struct logical_not : in_bool {
  constexpr bool operator()(bool x) const { return !x; }
};

#define KCC_DETAIL_COMPARISON(name, Inexact, op)                                                   \
  struct name : in_comparable_types {                                                              \
    template <whole_number A, whole_number B> constexpr bool operator()(A a, B b) const {          \
      return std::cmp_##name(+a, +b);                                                              \
    }                                                                                              \
    template <Inexact T> constexpr bool operator()(T a, T b) const { return a op b; }              \
  };
KCC_DETAIL_COMPARISON(equal, inexact_number, ==)
KCC_DETAIL_COMPARISON(not_equal, inexact_number, !=)
KCC_DETAIL_COMPARISON(less, real_number, <)
KCC_DETAIL_COMPARISON(less_equal, real_number, <=)
KCC_DETAIL_COMPARISON(greater, real_number, >)
KCC_DETAIL_COMPARISON(greater_equal, real_number, >=)
#undef KCC_DETAIL_COMPARISON

/// A NaN among `a` and `b` wins over `chosen`. It comes from a sum because LLVM turns a plain
/// choice of the running total into a masked store, which is several times slower.
template <ordered_number T> constexpr T unless_nan(T a, T b, T chosen) {
  if constexpr (real_number<T>)
    return __builtin_isunordered(widen(a), widen(b)) ? a + b : chosen;
  else
    return chosen;
}

struct maximum : in_common_type {
  template <ordered_number T> constexpr T operator()(T a, T b) const {
    return unless_nan(a, b, a > b ? a : b);
  }
};
struct minimum : in_common_type {
  template <ordered_number T> constexpr T operator()(T a, T b) const {
    return unless_nan(a, b, a < b ? a : b);
  }
};

struct choose {
  /// Two scalars chosen by an array are still weak, so integers become int64 as in NumPy.
  template <class Condition, class A, class B> static auto choose_inputs(Condition, A, B) {
    using result = either<Condition::has_array && !mix_t<A, B>::has_array,
                          common_t<array_of<bool>, A, B>, common_t<A, B>>;
    static_assert(!std::is_void_v<result>, "the choices of kcc::where have no common type");
    return inputs<bool, result, result>();
  }
  template <class... O> using inputs_for = decltype(choose_inputs(O()...));

  template <class T> constexpr T operator()(bool condition, T a, T b) const {
    return condition ? a : b;
  }
};

} // namespace kcc::detail::arrays
