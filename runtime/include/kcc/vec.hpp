// Short vectors that load and store as a whole, for the host and the device.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

namespace kcc {

template <class T, std::size_t N> class vec;

namespace detail {

template <std::size_t N, bool All> struct equality_mask;
template <class T> inline constexpr bool is_equality_mask = false;
template <std::size_t N, bool All>
inline constexpr bool is_equality_mask<equality_mask<N, All>> = true;

/// The size, or its largest factor that is a power of two, and at most 16.
template <class T, std::size_t N> constexpr std::size_t vec_alignment() {
  constexpr std::size_t size = sizeof(T) * N, factor = size & (0 - size);
  return alignof(T) > 16 ? alignof(T) : factor < 16 ? factor : 16;
}

template <class S, class T>
concept converts_to = std::is_convertible_v<S, T>;

/// A vec of integers takes no fraction, which it would silently drop.
template <class S, class T>
concept scalar_for = converts_to<S, T> && !is_equality_mask<S> &&
                     (!std::is_integral_v<T> || std::is_integral_v<S> || std::is_enum_v<S>);

template <class S, class T, std::size_t N>
concept operand_for = std::is_base_of_v<vec<T, N>, S> || scalar_for<S, T>;

/// Written out rather than looped, so that the elements become registers at once.
template <class T, std::size_t N, class Element> constexpr vec<T, N> make_vec(Element element) {
  return [&]<std::size_t... I>(std::index_sequence<I...>) {
    return vec<T, N>(element(I)...);
  }(std::make_index_sequence<N>());
}

} // namespace detail

// The operators take two vecs of one type, or a vec and a scalar, which converts to T first.
// They work on copies: only a copy of the whole tells LLVM the alignment that a wide load needs.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are operators and types.
#define KCC_DETAIL_VEC_BINARY(op, Element, Result)                                                 \
  template <detail::operand_for<T, N> B>                                                           \
    requires requires(T x) { x op x; }                                                             \
  friend constexpr auto operator op(vec a, const B &b) {                                           \
    const vec other(b);                                                                            \
    return Result{detail::make_vec<Element, N>([&](std::size_t i) { return a[i] op other[i]; })};  \
  }                                                                                                \
  template <detail::scalar_for<T> A>                                                               \
    requires requires(T x) { x op x; }                                                             \
  friend constexpr auto operator op(const A &a, const vec &b) {                                    \
    return vec(a) op b;                                                                            \
  }
#define KCC_DETAIL_VEC_ARITHMETIC(op)                                                              \
  KCC_DETAIL_VEC_BINARY(op, T, vec)                                                                \
  template <detail::operand_for<T, N> B>                                                           \
    requires requires(T x) { x op x; }                                                             \
  constexpr vec &operator op## = (const B &other) {                                                \
    return *this = *this op other;                                                                 \
  }
#define KCC_DETAIL_VEC_UNARY(op, Element)                                                          \
  constexpr vec<Element, N> operator op() const                                                    \
    requires requires(T x) { op x; }                                                               \
  {                                                                                                \
    return detail::make_vec<Element, N>([*this](std::size_t i) { return op elements_[i]; });       \
  }

// NOLINTEND(bugprone-macro-parentheses)

template <class T, std::size_t N> class alignas(detail::vec_alignment<T, N>()) vec {
  static_assert(N == 2 || N == 4 || N == 8 || N == 16, "a vec has 2, 4, 8 or 16 elements");

  using mask = vec<bool, N>;
  using all_mask = detail::equality_mask<N, true>;
  using any_mask = detail::equality_mask<N, false>;

public:
  using value_type = T;

  vec() = default;
  template <detail::converts_to<T> First, detail::converts_to<T>... Rest>
    requires(1 + sizeof...(Rest) == N)
  constexpr vec(First first, Rest... rest)
      : elements_{static_cast<T>(first), static_cast<T>(rest)...} {}
  /// Every element is `value`.
  template <detail::scalar_for<T> U>
  constexpr explicit vec(U value)
      : vec(detail::make_vec<T, N>([&](std::size_t) { return value; })) {}
  template <class U>
  constexpr explicit vec(vec<U, N> other)
      : vec(detail::make_vec<T, N>([&](std::size_t i) { return static_cast<T>(other[i]); })) {}

  static constexpr std::size_t size() { return N; }

  template <class I> constexpr T &operator[](I index) { return elements_[index]; }
  template <class I> constexpr const T &operator[](I index) const { return elements_[index]; }

  KCC_DETAIL_VEC_UNARY(+, T)
  KCC_DETAIL_VEC_UNARY(-, T)
  KCC_DETAIL_VEC_UNARY(!, bool)
  constexpr vec operator~() const
    requires std::is_integral_v<T>
  {
    return *this ^ static_cast<T>(-1);
  }

  KCC_DETAIL_VEC_ARITHMETIC(+)
  KCC_DETAIL_VEC_ARITHMETIC(-)
  KCC_DETAIL_VEC_ARITHMETIC(*)
  KCC_DETAIL_VEC_ARITHMETIC(/)
  KCC_DETAIL_VEC_ARITHMETIC(%)
  KCC_DETAIL_VEC_ARITHMETIC(&)
  KCC_DETAIL_VEC_ARITHMETIC(|)
  KCC_DETAIL_VEC_ARITHMETIC(^)
  KCC_DETAIL_VEC_ARITHMETIC(<<)
  KCC_DETAIL_VEC_ARITHMETIC(>>)

  KCC_DETAIL_VEC_BINARY(<, bool, mask)
  KCC_DETAIL_VEC_BINARY(<=, bool, mask)
  KCC_DETAIL_VEC_BINARY(>, bool, mask)
  KCC_DETAIL_VEC_BINARY(>=, bool, mask)
  KCC_DETAIL_VEC_BINARY(==, bool, all_mask)
  KCC_DETAIL_VEC_BINARY(!=, bool, any_mask)

private:
  T elements_[N];
};

#undef KCC_DETAIL_VEC_ARITHMETIC
#undef KCC_DETAIL_VEC_BINARY
#undef KCC_DETAIL_VEC_UNARY

namespace detail {

/// The result of == or !=, element by element. As a bool it speaks of the whole vecs, which is
/// what containers and tests expect.
template <std::size_t N, bool All> struct equality_mask : vec<bool, N> {
  constexpr operator bool() const {
    bool result = All;
    for (std::size_t i = 0; i < N; ++i)
      result = All ? result && (*this)[i] : result || (*this)[i];
    return result;
  }
  constexpr bool operator!() const { return !operator bool(); }
};

} // namespace detail

template <std::size_t I, class T, std::size_t N> constexpr T &get(vec<T, N> &v) {
  static_assert(I < N);
  return v[I];
}
template <std::size_t I, class T, std::size_t N> constexpr const T &get(const vec<T, N> &v) {
  static_assert(I < N);
  return v[I];
}
template <std::size_t I, class T, std::size_t N> constexpr T &&get(vec<T, N> &&v) {
  return static_cast<T &&>(get<I>(v));
}

} // namespace kcc

// NOLINTBEGIN(bugprone-std-namespace-modification): the tuple protocol asks for these.
template <class T, std::size_t N>
struct std::tuple_size<kcc::vec<T, N>> : std::integral_constant<std::size_t, N> {};
template <std::size_t I, class T, std::size_t N>
struct std::tuple_element<I, kcc::vec<T, N>> : std::type_identity<T> {};

template <std::size_t N, bool All>
struct std::tuple_size<kcc::detail::equality_mask<N, All>> : std::tuple_size<kcc::vec<bool, N>> {};
template <std::size_t I, std::size_t N, bool All>
struct std::tuple_element<I, kcc::detail::equality_mask<N, All>> : std::type_identity<bool> {};
// NOLINTEND(bugprone-std-namespace-modification)
