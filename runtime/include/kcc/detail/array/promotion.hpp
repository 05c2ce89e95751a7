// NumPy 2's rules for element types: promotion, weak scalars and conversion.
#pragma once

#include <kcc/detail/fail.hpp>
#include <kcc/half.hpp>

#include <complex>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace kcc::detail::arrays {

/// In the order in which same_kind lets values move.
enum class kind { boolean, unsigned_integer, signed_integer, real, complex, other };

template <class T>
concept complex_number =
    std::same_as<T, std::complex<float>> || std::same_as<T, std::complex<double>>;
template <class T>
concept real_number = std::same_as<T, float> || std::same_as<T, double> || small_floating<T>;
/// Includes bool.
template <class T>
concept whole_number = std::is_integral_v<T> && sizeof(T) <= 8;
template <class T>
concept inexact_number = real_number<T> || complex_number<T>;
template <class T>
concept ordered_number = whole_number<T> || real_number<T>;
template <class T>
concept number = whole_number<T> || inexact_number<T>;

template <class T>
inline constexpr kind kind_of = std::same_as<T, bool> ? kind::boolean
                                : complex_number<T>   ? kind::complex
                                : real_number<T>      ? kind::real
                                : !whole_number<T>    ? kind::other
                                : std::is_signed_v<T> ? kind::signed_integer
                                                      : kind::unsigned_integer;

/// The kinds that matter to a scalar, which has no fixed sign.
template <class T>
inline constexpr kind category_of =
    kind_of<T> == kind::unsigned_integer ? kind::signed_integer : kind_of<T>;

template <bool Condition, class A, class B> using either = std::conditional_t<Condition, A, B>;

/// The narrowest floating-point type that holds T, or failing that double.
template <class T>
using inexact_t = either<!whole_number<T>, T,
                         either<sizeof(T) == 1, half, either<sizeof(T) == 2, float, double>>>;

/// The type in which a small float's functions are computed.
template <class T> using widened_t = either<small_floating<T>, float, T>;

template <class T>
inline constexpr bool needs_double =
    std::same_as<inexact_t<T>, double> || std::same_as<T, std::complex<double>>;

// These functions exist for their return types. `void` means that there is no common type.
template <class T> using is = std::type_identity<T>;

template <class A, class B> constexpr auto promote() {
  if constexpr (std::same_as<A, B>)
    return is<A>();
  else if constexpr (kind_of<A> > kind_of<B>)
    return promote<B, A>();
  else if constexpr (!number<B>)
    return is<void>();
  else if constexpr (std::same_as<A, bool> || (sizeof(A) == 1 && real_number<B>))
    return is<B>();
  else if constexpr (complex_number<B>)
    return is<std::complex<either<needs_double<A> || needs_double<B>, double, float>>>();
  else if constexpr (real_number<B>)
    return is<either<needs_double<A> || needs_double<B>, double, float>>();
  else if constexpr (kind_of<A> == kind_of<B> || sizeof(A) < sizeof(B))
    return is<either<(sizeof(A) > sizeof(B)), A, B>>();
  else // The next signed type past an unsigned A.
    return is<either<
        sizeof(A) == 1, std::int16_t,
        either<sizeof(A) == 2, std::int32_t, either<sizeof(A) == 4, std::int64_t, double>>>>();
}
template <class A, class B> using promote_t = decltype(promote<A, B>())::type;

/// Among scalars the higher category wins outright, and integers stay integers.
template <class A, class B> constexpr auto join_scalars() {
  if constexpr (category_of<A> != category_of<B>)
    return is<either<(category_of<A> > category_of<B>), A, B>>();
  else
    return is<
        either<whole_number<A> && !whole_number<promote_t<A, B>>, std::int64_t, promote_t<A, B>>>();
}

/// A scalar changes an array's type only if it is of a higher category, as Python's do.
template <class Element, class Scalar> constexpr auto join_array_and_scalar() {
  if constexpr (category_of<Scalar> <= category_of<Element>)
    return is<Element>();
  else if constexpr (whole_number<Scalar>)
    return is<std::int64_t>();
  else if constexpr (real_number<Element>)
    return promote<Element, std::complex<float>>();
  else
    return promote<Element, Scalar>();
}

/// The types among some operands: the arrays' elements and the scalars. bool stands for none.
template <class Element = bool, class Scalar = bool, bool HasArray = false> struct type_mix {
  using element = Element;
  using scalar = Scalar;
  static constexpr bool has_array = HasArray;
  using common =
      either<HasArray, typename decltype(join_array_and_scalar<Element, Scalar>())::type, Scalar>;

  template <class E, class S, bool H> auto operator+(type_mix<E, S, H>) const {
    using both = either<HasArray && H, promote_t<Element, E>, either<H, E, Element>>;
    return type_mix<both, typename decltype(join_scalars<Scalar, S>())::type, HasArray || H>();
  }
};
template <class T> using array_of = type_mix<T, bool, true>;
template <class T> using scalar_of = type_mix<bool, T, false>;
template <class... Operands> using mix_t = decltype((type_mix<>() + ... + Operands()));
template <class... Operands> using common_t = mix_t<Operands...>::common;

/// The type of a single operand's values.
template <class Operand>
using own_t = either<Operand::has_array, typename Operand::element, typename Operand::scalar>;

template <class From, class To>
inline constexpr bool same_kind =
    std::same_as<From, To> || (number<From> && number<To> && kind_of<From> <= kind_of<To>);

/// As NumPy's astype: a complex number loses its imaginary part, except to bool.
template <class To, class From> constexpr To convert(From value) {
  if constexpr (complex_number<To> && ordered_number<From>)
    return To(convert<typename To::value_type>(value));
  else if constexpr (complex_number<From> && std::same_as<To, bool>)
    return value != From();
  else if constexpr (complex_number<From> && ordered_number<To>)
    return convert<To>(value.real());
  else if constexpr (small_floating<From> && !std::same_as<From, To>)
    return static_cast<To>(static_cast<float>(value));
  else
    return static_cast<To>(value);
}

/// The conversion of a scalar to an operation's type, which for an integer must be exact.
template <class To, class From> constexpr To convert_scalar(From value) {
  const To result = convert<To>(value);
  if constexpr (whole_number<From> && whole_number<To> && !std::same_as<To, bool>)
    if (!std::cmp_equal(+result, +value))
      kcc_device_fail("an integer scalar is out of range for the element type that it meets; "
                      "widen the array with kcc::cast");
  return result;
}

} // namespace kcc::detail::arrays
