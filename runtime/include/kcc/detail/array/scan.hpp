// Running sums: total each segment, scan those totals, then scan each segment from its start.
#pragma once

#include <kcc/detail/array/reduce.hpp>

namespace kcc::detail::arrays {

inline constexpr std::size_t segment_length = 64;

/// Calls visit(position, sum so far) for each element of a segment.
template <std::size_t Rank, class Tree, class Visit>
auto walk_segment(const Tree &from, const shape<Rank> &extents, std::size_t count,
                  std::size_t segment, Visit visit) {
  using T = Tree::value_type;
  const std::size_t end = smaller(count, (segment + 1) * segment_length);
  T total = T();
  for (std::size_t position = segment * segment_length; position < end;) {
    shape<Rank> index{};
    index.back() = position;
    if (position >= extents.back())
      unravel<Rank>(position, extents, index);
    const std::size_t row_end = smaller(end, position + extents.back() - index.back());
    for (; position < row_end; ++position, ++index.back()) {
      total = add()(total, element_at(from, index));
      visit(position, total);
    }
  }
  return total;
}

inline namespace KCC_DETAIL_MODE {

template <class T, std::size_t Rank, class Tree>
KCC_DETAIL_KERNEL void total_segments(std::span<T> totals, Tree from, shape<Rank> extents) {
  for (auto segment : kcc::grid(totals.size()))
    totals[segment] =
        walk_segment(from, extents, totals.size() * segment_length, segment, [](std::size_t, T) {});
}

/// `starts` has the sum before each segment but the first.
template <class Out, class T, std::size_t Rank, class Tree>
KCC_DETAIL_KERNEL void scan_segments(std::span<Out> to, std::span<const T> starts, Tree from,
                                     shape<Rank> extents) {
  for (auto segment : kcc::grid(starts.size() + 1)) {
    const T start = segment == 0 ? T() : starts[segment - 1];
    walk_segment(from, extents, to.size(), segment, [&](std::size_t position, T total) {
      to[position] = convert<Out>(add()(start, total));
    });
  }
}

} // namespace KCC_DETAIL_MODE

/// The running sums of all elements, in row-major order.
template <class Out, class Tree> shared_view<Out, 1> scan(const Tree &tree) {
  using T = Tree::value_type;
  constexpr std::size_t rank = rank_of<Tree>;
  traversal<rank> order(shape_of(tree));
  const std::size_t count = element_count(order.extents);
  auto result = allocate_elements<Out>(shape<1>{count});
  if (count == 0)
    return result;
  order.merge(leaf_strides<rank>(tree));

  shared_view<T, 1> starts;
  if (count > segment_length) {
    const auto totals = allocate_elements<T>(shape<1>{(count - 1) / segment_length});
    total_segments(span_of(totals), order.bind(tree), order.extents);
    starts = scan<T>(arrays::tree_of(totals));
  }
  scan_segments<Out, T>(span_of(result), span_of(starts), order.bind(tree), order.extents);
  return result;
}

} // namespace kcc::detail::arrays
