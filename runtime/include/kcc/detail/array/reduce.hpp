// Sums, minima and maxima.
//
// A pass shortens one axis up to 64 times. Each of its results, a "lane", combines runs of 8
// elements in order and then the runs pairwise. Neighbouring lanes read neighbouring memory: a GPU
// gives each a thread, and the CPU steps through many at once with SIMD. What is combined with
// what depends on the shape and the strides alone, so every device and launch gives the same bits.
#pragma once

#include <kcc/detail/array/operations.hpp>
#include <kcc/detail/array/traversal.hpp>
#include <kcc/device.hpp>
#include <kcc/grid.hpp>

#include <vector>

namespace kcc::detail::arrays {

inline constexpr std::size_t run_length = 8, pairwise_levels = 3;
inline constexpr std::size_t lane_depth = run_length << pairwise_levels;
inline constexpr std::size_t min_row_lanes = 32, max_lanes = 256;

template <class T>
using sum_t = either<!whole_number<T>, T,
                     either<kind_of<T> == kind::unsigned_integer, std::uint64_t, std::int64_t>>;

template <class T> constexpr T identity_of(add) { return T(); }
template <class T> constexpr T identity_of(minimum) {
  using limits = std::numeric_limits<T>;
  return limits::has_infinity ? limits::infinity() : limits::max();
}
template <class T> constexpr T identity_of(maximum) {
  using limits = std::numeric_limits<T>;
  return limits::has_infinity ? convert<T>(-std::numeric_limits<double>::infinity())
                              : limits::min();
}

/// One pass over planes of rows and columns. It gives `strips` times `lanes` results a plane.
template <std::size_t Rank> struct pass {
  shape<Rank> extents;
  /// If so, each row is folded to `lanes` columns, and has `strips_per_row` strips of its own.
  /// Otherwise the lanes are the columns, and the rows are combined.
  bool folds_rows;
  std::size_t lanes, strips, strips_per_row = 1;

  pass(const shape<Rank> &whole, bool along_rows) : extents(whole), folds_rows(along_rows) {
    const std::size_t rows = extents[Rank - 2], columns = extents[Rank - 1];
    lanes = folds_rows ? min_row_lanes : columns;
    while (folds_rows && lanes < max_lanes && lanes * lane_depth < columns)
      lanes *= 2;
    if (folds_rows)
      strips_per_row = divide_up(columns, lanes * lane_depth);
    strips = folds_rows ? rows * strips_per_row : divide_up(rows, lane_depth);
  }

  /// The results, with what is left to combine along the middle axis.
  shape<3> results() const {
    if (folds_rows)
      return {plane_count(extents) * extents[Rank - 2], strips_per_row * lanes, 1};
    return {plane_count(extents), strips, lanes};
  }
};

/// The running totals of up to `Width` lanes.
template <class T, std::size_t Width> struct lane_totals {
  union { // Leaves even a std::complex uninitialised.
    T values[Width];
  };
  lane_totals() {} // NOLINT(modernize-use-equals-default): the union would delete that.
  T &operator[](std::size_t lane) { return values[lane]; }
};

/// For the loops that run once in many elements, where unrolling would only cost compile time.
template <class Action> void for_each_lane(std::size_t count, Action action) {
#ifdef __clang__
#pragma clang loop interleave_count(1) unroll(disable)
#endif
  for (std::size_t lane = 0; lane < count; ++lane)
    action(lane);
}

/// Combines the `count` lanes that start at `first_lane` of one strip, into `out`.
template <std::size_t Width, class Operation, class T, std::size_t Rank, class Tree>
void reduce_lanes(const Tree &from, const pass<Rank> &plan, shape<Rank> index, std::size_t strip,
                  std::size_t first_lane, std::size_t count, T *out) {
  constexpr Operation combine;
  const std::size_t rows = plan.extents[Rank - 2], columns = plan.extents[Rank - 1];
  std::size_t row = strip * lane_depth, column = first_lane, depth = rows - row;
  if (plan.folds_rows) {
    const std::size_t start = strip % plan.strips_per_row * plan.lanes * lane_depth;
    row = strip / plan.strips_per_row;
    column += start;
    depth = column < columns ? divide_up(columns - column, plan.lanes) : 0;
  }
  depth = smaller(depth, lane_depth);

  lane_totals<T, Width> total, waiting[pairwise_levels];
  for (std::size_t run = 0; run == 0 || depth != 0; ++run) {
    for_each_lane(count, [&](std::size_t lane) { total[lane] = identity_of<T>(combine); });
    const std::size_t steps = smaller(depth, run_length);
    for (std::size_t step = 0; step < steps; ++step) {
      index[Rank - 2] = row;
      // A row's end can cut the last step short, but never for its first lane.
      const std::size_t present = Width == 1 ? 1 : smaller(count, columns - column);
      for (std::size_t lane = 0; lane < present; ++lane) {
        index[Rank - 1] = column + lane;
        total[lane] = combine(total[lane], element_at(from, index));
      }
      row += plan.folds_rows ? 0 : 1;
      column += plan.folds_rows ? plan.lanes : 0;
    }
    depth -= steps;

    // As in counting in binary, a total waits at each level for the next one of its size.
    for (std::size_t level = 0; level < pairwise_levels; ++level) {
      lane_totals<T, Width> &earlier = waiting[level];
      if ((run >> level & 1) != 0) {
        for_each_lane(count,
                      [&](std::size_t lane) { total[lane] = combine(earlier[lane], total[lane]); });
      } else if (depth != 0) {
        for_each_lane(count, [&](std::size_t lane) { earlier[lane] = total[lane]; });
        break;
      }
    }
  }
  for_each_lane(count, [&](std::size_t lane) { out[lane] = total[lane]; });
}

inline namespace KCC_DETAIL_MODE {

template <std::size_t Width, class Operation, class T, std::size_t Rank, class Tree>
KCC_DETAIL_KERNEL void reduce_pass(std::span<T> to, Tree from, pass<Rank> plan) {
  for (auto [plane, strip, group] :
       kcc::grid3(plane_count(plan.extents), plan.strips, divide_up(plan.lanes, Width))) {
    shape<Rank> index{};
    unravel<Rank - 2>(plane, plan.extents, index);
    const std::size_t first = group * Width;
    reduce_lanes<Width, Operation>(from, plan, index, strip, first,
                                   Width == 1 ? 1 : smaller(Width, plan.lanes - first),
                                   to.data() + (plane * plan.strips + strip) * plan.lanes + first);
  }
}

} // namespace KCC_DETAIL_MODE

template <class Operation, std::size_t Rank, class Tree>
auto run_pass(const Tree &tree, const traversal<Rank> &order, bool along_rows) {
  const pass<Rank> plan(order.extents, along_rows);
  auto results = allocate_elements<typename Tree::value_type>(plan.results());
  if (current_device().is_gpu())
    reduce_pass<1, Operation>(span_of(results), order.bind(tree), plan);
  else
    reduce_pass<max_lanes, Operation>(span_of(results), order.bind(tree), plan);
  return results;
}

/// One pass along an axis. The other axes keep their order.
template <class Operation, std::size_t Rank, class Tree>
auto shorten_axis(const Tree &tree, const shape<Rank> &extents, std::size_t axis) {
  const auto operands = leaf_strides<Rank>(tree);
  traversal<Rank> order(extents);
  for (; axis < Rank - 1; ++axis)
    order.swap(axis, axis + 1);
  order.merge(operands, Rank - 1);
  const bool along_rows = order.extents[Rank - 1] > lane_depth &&
                          (order.extents[Rank - 2] == 1 || order.step_cost(Rank - 1, operands) <
                                                               order.step_cost(Rank - 2, operands));
  if (!along_rows)
    order.swap(Rank - 2, Rank - 1);
  return run_pass<Operation>(tree, order, along_rows);
}

/// One pass along whichever axis suits the operands' memory.
template <class Operation, class Tree> auto shorten(const Tree &tree) {
  constexpr std::size_t rank = walked_rank(rank_of<Tree>);
  const auto operands = leaf_strides<rank>(tree);
  traversal<rank> order(padded<rank>(shape_of(tree)));
  order.follow_memory(operands);
  order.merge(operands);
  return run_pass<Operation>(tree, order, order.extents.back() > lane_depth);
}

/// The tree is not empty.
template <class Operation, class Tree> Tree::value_type reduce_all(const Tree &tree) {
  using T = Tree::value_type;
  constexpr std::size_t cheaper_on_host = 4096;
  shared_view<T, 3> partial = shorten<Operation>(tree);
  while (partial.size() > cheaper_on_host)
    partial = shorten<Operation>(arrays::tree_of(view<T, 1>(span_of(partial), {partial.size()})));

  std::size_t count = partial.size();
  const auto values = std::make_unique<T[]>(count);
  detail::copy(values.get(), count, partial.data(), count, sizeof(T));
  while (count > 1) {
    const std::size_t pairs = count / 2;
    count -= pairs;
    for (std::size_t i = 0; i < pairs; ++i)
      values[i] = Operation()(values[i], values[count + i]);
  }
  return values[0];
}

template <class Operation, class E> value_t<E> extreme(const E &operand, const char *name) {
  const auto tree = arrays::tree_as<widened_t<value_t<E>>>(operand);
  if (element_count(shape_of(tree)) == 0)
    throw error(std::string(name) + " of nothing: the shape " + describe(shape_of(tree)) +
                " is empty");
  return reduce_all<Operation>(tree);
}

/// Rank 1 gives one element, since there is no array of rank 0.
template <class Tree, class Axis> auto sum_along(const Tree &tree, Axis given) {
  using T = Tree::value_type;
  constexpr std::size_t rank = rank_of<Tree>, walked = walked_rank(rank);
  constexpr int limit = rank;
  if (std::cmp_less(+given, -limit) || std::cmp_greater_equal(+given, limit))
    throw error("there is no axis " + std::to_string(+given) + " in the shape " +
                describe(shape_of(tree)));
  const std::size_t axis =
      static_cast<std::size_t>((static_cast<int>(given) + limit) % limit) + (walked - rank);
  const shape<walked> extents = padded<walked>(shape_of(tree));
  shape<walked - 1> kept;
  for (std::size_t k = 0; k < walked - 1; ++k)
    kept[k] = extents[k < axis ? k : k + 1];
  if (element_count(extents) == 0)
    return allocate_elements<T>(kept, contents::zero);

  shared_view<T, 3> partial = shorten_axis<add>(tree, extents, axis);
  while (partial.extent(1) > 1)
    partial = shorten_axis<add>(arrays::tree_of(partial), shape_of(partial), 1);
  return shared_view<T, walked - 1>{{span_of(partial), kept}, partial.owner};
}

} // namespace kcc::detail::arrays
