// What --literals=weak writes round a literal whose neighbours' types it cannot name.
#pragma once

#include <type_traits>

namespace kcc::detail {

template <class T>
inline constexpr bool is_narrow_real =
    !std::is_integral_v<T> && sizeof(T) < sizeof(double) && std::is_convertible_v<T, float>;

/// Integers have no say. Narrow reals of different types meet in float.
template <class Chosen, class... Others> struct weak_type : std::type_identity<Chosen> {};
template <class Chosen, class Next, class... Others>
struct weak_type<Chosen, Next, Others...>
    : weak_type<std::conditional_t<std::is_integral_v<Next> || std::is_same_v<Chosen, Next>, Chosen,
                                   std::conditional_t<std::is_void_v<Chosen>, Next, float>>,
                Others...> {};

template <class... Neighbours, class Literal> constexpr auto weak_literal(Literal value) {
  using type = typename weak_type<void, std::remove_cvref_t<Neighbours>...>::type;
  if constexpr (!std::is_void_v<type> && ((std::is_integral_v<std::remove_cvref_t<Neighbours>> ||
                                           is_narrow_real<std::remove_cvref_t<Neighbours>>) &&
                                          ...))
    return static_cast<type>(value);
  else
    return value;
}

} // namespace kcc::detail
