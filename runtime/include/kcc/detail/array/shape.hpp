// Shapes and how they broadcast.
#pragma once

#include <kcc/error.hpp>
#include <kcc/view.hpp>

#include <array>
#include <cstddef>
#include <string>

namespace kcc::detail::arrays {

template <std::size_t Rank> using shape = std::array<std::size_t, Rank>;
template <std::size_t Rank> using strides = std::array<std::ptrdiff_t, Rank>;

template <class... Sizes> constexpr std::size_t largest(Sizes... sizes) {
  std::size_t result = 0;
  ((result = sizes > result ? sizes : result), ...);
  return result;
}
constexpr std::size_t smaller(std::size_t a, std::size_t b) { return a < b ? a : b; }
constexpr std::size_t divide_up(std::size_t a, std::size_t b) { return (a + b - 1) / b; }

/// As Python writes a tuple.
template <std::size_t Rank> std::string describe(const shape<Rank> &extents) {
  std::string text;
  for (const std::size_t extent : extents)
    text += (text.empty() ? "" : ", ") + std::to_string(extent);
  return "(" + text + (Rank == 1 ? ",)" : ")");
}

/// Refuses a shape whose strides would overflow, even if it is empty.
template <std::size_t Rank> std::size_t element_count(const shape<Rank> &extents) {
  std::ptrdiff_t product = 1;
  bool empty = false;
  for (const std::size_t extent : extents) {
    empty |= extent == 0;
    if (extent != 0 && __builtin_mul_overflow(product, extent, &product))
      throw error("the shape " + describe(extents) + " is too large: its size overflows");
  }
  return empty ? 0 : static_cast<std::size_t>(product);
}

/// Puts axes of extent 1 in front.
template <std::size_t Rank, std::size_t Given> shape<Rank> padded(const shape<Given> &extents) {
  shape<Rank> result;
  for (std::size_t axis = 0; axis < Rank; ++axis)
    result[axis] = axis + Given < Rank ? 1 : extents[axis + Given - Rank];
  return result;
}

inline shape<0> broadcast() { return {}; }

template <std::size_t A, std::size_t... Rest>
shape<largest(A, Rest...)> broadcast(const shape<A> &first, const shape<Rest> &...rest) {
  constexpr std::size_t rank = largest(A, Rest...);
  const auto second = broadcast(rest...);
  shape<rank> result = padded<rank>(first);
  std::size_t axis = 0;
  for (const std::size_t other : padded<rank>(second)) {
    std::size_t &extent = result[axis++];
    if (extent == 1)
      extent = other;
    else if (other != 1 && other != extent)
      throw error("the shapes " + describe(first) + " and " + describe(second) +
                  " do not broadcast");
  }
  return result;
}

template <class T, std::size_t Rank> shape<Rank> shape_of(const view<T, Rank> &elements) {
  shape<Rank> result;
  for (std::size_t axis = 0; axis < Rank; ++axis)
    result[axis] = elements.extent(axis);
  return result;
}

/// The view's strides in a shape that it broadcasts to: 0 wherever its elements repeat.
template <std::size_t Rank, class T, std::size_t Given>
strides<Rank> strides_in(const view<T, Given> &elements) {
  strides<Rank> result{};
  for (std::size_t axis = 0; axis < Given; ++axis)
    result[Rank - Given + axis] = elements.extent(axis) == 1 ? 0 : elements.stride(axis);
  return result;
}

/// Sets the first `Count` indices to the position that comes `linear`th in row-major order.
template <std::size_t Count, std::size_t Rank>
constexpr void unravel(std::size_t linear, const shape<Rank> &extents, shape<Rank> &index) {
  if constexpr (Count == 1) {
    index[0] = linear;
  } else if constexpr (Count > 1) {
    index[Count - 1] = linear % extents[Count - 1];
    unravel<Count - 1>(linear / extents[Count - 1], extents, index);
  }
}

/// The product of all extents but the last two.
template <std::size_t Rank> constexpr std::size_t plane_count(const shape<Rank> &extents) {
  std::size_t count = 1;
  for (std::size_t axis = 0; axis + 2 < Rank; ++axis)
    count *= extents[axis];
  return count;
}

} // namespace kcc::detail::arrays
