// Arrays on the device, and expressions over them that run as one kernel.
#pragma once

#include <kcc/detail/language.hpp>

#include <kcc/detail/array/format.hpp>
#include <kcc/kcc.hpp>
#include <kcc/math.hpp>

// These define kernels. Whatever comes before them is parsed for the host and the device at once.
#include <kcc/detail/array/assign.hpp>
#include <kcc/detail/array/reduce.hpp>
#include <kcc/detail/array/scan.hpp>

namespace kcc {
namespace detail::arrays {

/// One extent in a braced list, of any integer type.
struct given_extent {
  template <integer I> given_extent(I extent) : value(static_cast<std::size_t>(extent)) {
    if (std::cmp_less(+extent, 0))
      throw error("an array cannot have the negative extent " + std::to_string(+extent));
  }
  std::size_t value;
};

template <std::size_t Rank, class Extents> shape<Rank> given_shape(const Extents &extents) {
  shape<Rank> result;
  for (std::size_t axis = 0; axis < Rank; ++axis)
    result[axis] = given_extent(extents[axis]).value;
  return result;
}

template <class T, std::size_t Rank> view<T, Rank> destination_of(const view<T, Rank> &v) {
  return v;
}
template <class T, std::size_t Rank> view<T, Rank> destination_of(array<T, Rank> &a) {
  return a.view();
}

/// An array that is not const, or a view of elements that are not.
template <class D>
concept destination = requires(D &target) {
  requires !std::is_const_v<typename decltype(arrays::destination_of(target))::element_type>;
};

/// The type whose kind must suit a destination of T. A scalar that is weaker than T counts as T.
template <class T, class E>
using assigned_t =
    either<!expression<E> && number<T> && category_of<E> <= category_of<T>, T, own_t<operand_t<E>>>;

} // namespace detail::arrays

/// Stores `source`, broadcast to the destination's shape, in an array or a view. The result is as
/// if all of `source` were computed first.
template <detail::arrays::destination D, detail::arrays::operand E>
void assign(D &&destination, const E &source) {
  using namespace detail::arrays;
  using to = value_t<std::remove_cvref_t<D>>;
  using from = assigned_t<to, E>;
  static_assert(same_kind<from, to>, "this assignment is against same_kind; use kcc::cast");
  if constexpr (same_kind<from, to>)
    assign_tree(destination_of(destination), tree_as<to>(source));
}

/// Row-major memory on the device that was current when the array was made. Move-only.
template <class T, std::size_t Rank> class array {
  static_assert(std::is_trivially_destructible_v<T> && !std::is_const_v<T> &&
                    alignof(T) <= detail::allocation_alignment,
                "an array's elements are copied as bytes, and are not const");

  using extent_list = detail::arrays::given_extent[Rank];
  using shared_view = detail::arrays::shared_view<T, Rank>;

public:
  using value_type = T;

  /// Every extent is 0.
  array() = default;

  /// Zeroed.
  explicit array(const extent_list &extents) : array(detail::arrays::given_shape<Rank>(extents)) {}
  template <detail::integer I>
  explicit array(const std::array<I, Rank> &extents)
      : elements_(detail::arrays::allocate_elements<T>(detail::arrays::given_shape<Rank>(extents),
                                                       detail::contents::zero)) {}

  /// Copies `values`, which must be as many as the elements.
  array(const extent_list &extents, std::span<const T> values)
      : array(detail::arrays::given_shape<Rank>(extents), values) {}
  template <detail::integer I>
  array(const std::array<I, Rank> &extents, std::span<const T> values)
      : elements_(
            detail::arrays::allocate_elements<T>(detail::arrays::given_shape<Rank>(extents))) {
    detail::copy(elements_.data(), size(), values.data(), values.size(), sizeof(T));
  }

  /// Evaluates the expression, and takes its shape.
  template <class Operation, class... Operands>
    requires(detail::arrays::rank_of<detail::arrays::node<Operation, Operands...>> == Rank)
  array(const detail::arrays::node<Operation, Operands...> &source)
      : elements_(detail::arrays::allocate_elements<T>(shape_of(source))) {
    kcc::assign(*this, source);
  }

  array(array &&other) noexcept : elements_(std::exchange(other.elements_, {})) {}
  array &operator=(array &&other) noexcept {
    elements_ = std::exchange(other.elements_, {});
    return *this;
  }

  /// Keeps the shape, as `assign` does.
  template <detail::arrays::operand E>
    requires(!std::same_as<E, array>)
  array &operator=(const E &source) {
    kcc::assign(*this, source);
    return *this;
  }

  [[nodiscard]] std::size_t size() const { return elements_.size(); }
  [[nodiscard]] std::size_t extent(std::size_t axis) const {
    if (axis >= Rank)
      throw error("an array of rank " + std::to_string(Rank) + " has no axis " +
                  std::to_string(axis));
    return elements_.extent(axis);
  }

  [[nodiscard]] kcc::view<T, Rank> view() { return elements_; }
  [[nodiscard]] kcc::view<const T, Rank> view() const { return elements_; }
  operator kcc::view<T, Rank>() { return view(); }
  operator kcc::view<const T, Rank>() const { return view(); }
  operator std::span<T>() { return detail::arrays::span_of(view()); }
  operator std::span<const T>() const { return detail::arrays::span_of(view()); }

  // As for a view. Those of a temporary array keep its memory alive.
  template <detail::integer... Bounds>
  [[nodiscard]] auto slice(std::size_t axis, Bounds... bounds) & {
    return view().slice(axis, bounds...);
  }
  template <detail::integer... Bounds>
  [[nodiscard]] auto slice(std::size_t axis, Bounds... bounds) const & {
    return view().slice(axis, bounds...);
  }
  template <detail::integer... Bounds>
  [[nodiscard]] auto slice(std::size_t axis, Bounds... bounds) && {
    return elements_.slice(axis, bounds...);
  }
  [[nodiscard]] auto transpose() & { return view().transpose(); }
  [[nodiscard]] auto transpose() const & { return view().transpose(); }
  [[nodiscard]] auto transpose() && { return elements_.transpose(); }

  /// In row-major order.
  [[nodiscard]] std::vector<T> to_vector() const {
    std::vector<std::conditional_t<std::same_as<T, bool>, unsigned char, T>> values(size());
    detail::copy(values.data(), size(), elements_.data(), size(), sizeof(T));
    if constexpr (std::same_as<T, bool>)
      return {values.begin(), values.end()};
    else
      return values;
  }

private:
  friend struct detail::arrays::storage;
  shared_view elements_;
};

/// A new array with the expression's type, shape and values.
template <detail::arrays::expression E> [[nodiscard]] auto eval(const E &source) {
  using namespace detail::arrays;
  return storage::adopt(evaluate(tree_of(source)));
}

/// Converts each element as static_cast does. A complex number gives its real part.
template <class T, detail::arrays::operand E> [[nodiscard]] constexpr auto cast(const E &source) {
  using namespace detail::arrays;
  if constexpr (expression<E>)
    return combine(cast_to<T>(), tree_of(source));
  else
    return convert<T>(source);
}

/// Calls `function` with one element of each operand. It is copied to the device, so it captures
/// by value.
template <class F, detail::arrays::operand... E>
  requires(detail::arrays::expression<E> || ...)
[[nodiscard]] auto map(F function, const E &...operands) {
  using namespace detail::arrays;
  return combine(function, tree_as<own_t<operand_t<E>>>(operands)...);
}

/// Integers are summed in 64 bits, and half and bfloat16 in float.
template <detail::arrays::expression E> [[nodiscard]] auto sum(const E &source) {
  using namespace detail::arrays;
  using result = sum_t<value_t<E>>;
  const auto tree = tree_as<widened_t<result>>(source);
  return element_count(shape_of(tree)) == 0 ? result() : result(reduce_all<add>(tree));
}

/// The sums along one axis, which counts from the end if it is negative.
template <detail::arrays::expression E, detail::integer Axis>
[[nodiscard]] auto sum(const E &source, Axis axis) {
  using namespace detail::arrays;
  using result = sum_t<value_t<E>>;
  const auto sums = sum_along(tree_as<widened_t<result>>(source), axis);
  if constexpr (detail::small_floating<result>)
    return kcc::eval(kcc::cast<result>(sums));
  else
    return storage::adopt(sums);
}

/// NaN if any element is. An empty expression is an error.
template <detail::arrays::expression E> [[nodiscard]] auto min(const E &source) {
  return detail::arrays::extreme<detail::arrays::minimum>(source, "min");
}
template <detail::arrays::expression E> [[nodiscard]] auto max(const E &source) {
  return detail::arrays::extreme<detail::arrays::maximum>(source, "max");
}

/// The running sums of all elements in row-major order, as an array of rank 1.
template <detail::arrays::expression E> [[nodiscard]] auto inclusive_scan(const E &source) {
  using namespace detail::arrays;
  using result = sum_t<value_t<E>>;
  return storage::adopt(scan<result>(tree_as<widened_t<result>>(source)));
}

template <detail::arrays::expression E>
std::ostream &operator<<(std::ostream &out, const E &source) {
  using namespace detail::arrays;
  if constexpr (requires { source.to_vector(); })
    formatter(out, shape_of(source.view()), source.to_vector()).write();
  else
    out << kcc::eval(source);
  return out;
}

#define KCC_DETAIL_UNARY(op, Operation)                                                            \
  template <detail::arrays::expression E> [[nodiscard]] auto operator op(const E &operand) {       \
    return detail::arrays::apply<detail::arrays::Operation>(operand);                              \
  }
#define KCC_DETAIL_BINARY(op, Operation)                                                           \
  template <detail::arrays::operand A, detail::arrays::operand B>                                  \
    requires(detail::arrays::expression<A> || detail::arrays::expression<B>)                       \
  [[nodiscard]] auto operator op(const A &a, const B &b) {                                         \
    return detail::arrays::apply<detail::arrays::Operation>(a, b);                                 \
  }
#define KCC_DETAIL_COMPOUND(op, Operation)                                                         \
  KCC_DETAIL_BINARY(op, Operation)                                                                 \
  template <detail::arrays::destination D, detail::arrays::operand E>                              \
  D &&operator op## = (D && destination, const E &source) {                                        \
    kcc::assign(destination, destination op source);                                               \
    return std::forward<D>(destination);                                                           \
  }

KCC_DETAIL_UNARY(+, positive)
KCC_DETAIL_UNARY(-, negate)
KCC_DETAIL_UNARY(~, bit_not)
KCC_DETAIL_UNARY(!, logical_not)

KCC_DETAIL_COMPOUND(+, add)
KCC_DETAIL_COMPOUND(-, subtract)
KCC_DETAIL_COMPOUND(*, multiply)
KCC_DETAIL_COMPOUND(/, divide)
KCC_DETAIL_COMPOUND(%, floored_remainder)
KCC_DETAIL_COMPOUND(&, bit_and)
KCC_DETAIL_COMPOUND(|, bit_or)
KCC_DETAIL_COMPOUND(^, bit_xor)
KCC_DETAIL_COMPOUND(<<, shift_left)
KCC_DETAIL_COMPOUND(>>, shift_right)

KCC_DETAIL_BINARY(==, equal)
KCC_DETAIL_BINARY(!=, not_equal)
KCC_DETAIL_BINARY(<, less)
KCC_DETAIL_BINARY(<=, less_equal)
KCC_DETAIL_BINARY(>, greater)
KCC_DETAIL_BINARY(>=, greater_equal)
KCC_DETAIL_BINARY(&&, logical_and)
KCC_DETAIL_BINARY(||, logical_or)

#undef KCC_DETAIL_BINARY
#undef KCC_DETAIL_COMPOUND
#undef KCC_DETAIL_UNARY

} // namespace kcc
