// Stores an expression.
#pragma once

#include <kcc/detail/array/traversal.hpp>
#include <kcc/grid.hpp>

namespace kcc::detail::arrays {
inline namespace KCC_DETAIL_MODE {

template <class T, class Tree> KCC_DETAIL_KERNEL void assign_linear(std::span<T> to, Tree from) {
  for (auto i : kcc::grid(to.size()))
    element_at(to, i) = element_at(from, i);
}

template <class T, std::size_t Rank, class Tree>
KCC_DETAIL_KERNEL void assign_strided(view<T, Rank> to, Tree from, shape<Rank> extents) {
  for (auto [plane, row, column] :
       kcc::grid3(plane_count(extents), extents[Rank - 2], extents[Rank - 1])) {
    shape<Rank> index;
    unravel<Rank - 2>(plane, extents, index);
    index[Rank - 2] = row;
    index[Rank - 1] = column;
    element_at(to, index) = element_at(from, index);
  }
}

} // namespace KCC_DETAIL_MODE

/// The addresses of a view's first byte, and of the byte after its last. It is not empty.
template <class T, std::size_t Rank> std::array<std::uintptr_t, 2> hull(const view<T, Rank> &v) {
  const auto origin = reinterpret_cast<std::uintptr_t>(v.data());
  std::array ends{origin, origin + sizeof(T)};
  for (std::size_t axis = 0; axis < Rank; ++axis)
    ends[v.stride(axis) < 0 ? 0 : 1] +=
        static_cast<std::size_t>(v.stride(axis)) * (v.extent(axis) - 1) * sizeof(T);
  return ends;
}

/// Whether storing one element of `to` might change what `from` gives for another.
template <std::size_t Rank, class T, std::size_t ToRank, class U, std::size_t FromRank>
bool may_clobber(const view<T, ToRank> &to, const view<U, FromRank> &from) {
  const auto written = hull(to), read = hull(from);
  const bool in_place =
      std::same_as<const T, U> && written == read && strides_in<Rank>(to) == strides_in<Rank>(from);
  return !in_place && written[0] < read[1] && read[0] < written[1];
}

/// Threads would race for an element that two indices name. `order` follows the view's memory.
template <std::size_t Rank>
void check_distinct(const traversal<Rank> &order, const strides<Rank> &steps) {
  std::size_t reach = 0;
  for (std::size_t axis = Rank; axis-- > 0;) {
    const std::size_t step = magnitude(steps[order.source[axis]]);
    if (order.extents[axis] > 1 && step <= reach)
      throw error("the destination's strides make its axes overlap one another");
    reach += step * (order.extents[axis] - 1);
  }
}

/// One launch. The tree gives T, broadcasts to `to`, and is not clobbered by it.
template <std::size_t Rank, class T, std::size_t ToRank, class Tree>
void store(const view<T, ToRank> &to, const Tree &from) {
  traversal<Rank> order(padded<Rank>(shape_of(to)));
  const std::size_t count = element_count(order.extents);
  if (count == 0)
    return;
  const auto operands = leaf_strides<Rank>(arrays::tree_of(to), from);
  order.follow_memory(std::array<strides<Rank>, 1>{operands[0]});
  check_distinct(order, operands[0]);
  order.merge(operands);
  if (order.is_linear(operands))
    assign_linear(std::span<T>(to.data(), count),
                  exchange_leaves(from, [&]<class U, std::size_t R>(const view<U, R> &leaf) {
                    return std::span<U>(leaf.data(), count);
                  }));
  else
    assign_strided(order.arrange(to), order.bind(from), order.extents);
}

template <class Tree> auto evaluate(const Tree &tree) {
  auto result = allocate_elements<typename Tree::value_type>(shape_of(tree));
  store<walked_rank(rank_of<Tree>)>(result, tree);
  return result;
}

template <class T, std::size_t ToRank, class Tree>
void assign_tree(const view<T, ToRank> &to, const Tree &from) {
  constexpr std::size_t rank = walked_rank(largest(ToRank, rank_of<Tree>));
  const shape<ToRank> target = shape_of(to);
  const shape<rank_of<Tree>> source = shape_of(from);
  for (std::size_t axis = 0; axis < rank; ++axis)
    if (const std::size_t extent = padded<rank>(source)[axis];
        extent != 1 && extent != padded<rank>(target)[axis])
      throw error("the shape " + describe(source) + " does not broadcast to the destination's " +
                  describe(target));
  if (element_count(target) == 0)
    return;

  bool needs_copy = false;
  for_each_leaf(from, [&](const auto &leaf) { needs_copy |= may_clobber<rank>(to, leaf); });
  if (!needs_copy)
    return store<rank>(to, from);
  if constexpr (leaf_count<Tree> > 0) {
    const auto copy = allocate_elements<T>(source);
    store<rank>(copy, from);
    store<rank>(to, arrays::tree_of(copy));
  }
}

} // namespace kcc::detail::arrays
