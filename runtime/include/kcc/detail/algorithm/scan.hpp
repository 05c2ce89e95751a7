// Scans: total each run of 64 items, scan those totals, then scan each run from its start.
//
// What is combined with what depends on the count alone, so every device gives the same bits. An
// item comes from `load(i)`, which is called twice, and a result goes to `store(i, value)`.
#pragma once

#include <kcc/detail/algorithm/launches.hpp>

namespace kcc::detail::algorithms {
inline namespace KCC_DETAIL_MODE {

inline constexpr unsigned run_length = 64;

/// In place of an exclusive scan's first value, it makes the scan inclusive.
struct no_init {};

template <class T, class Element> struct reader {
  std::span<const Element> from;
  T operator()(std::size_t i) const { return static_cast<T>(from[i]); }
};

template <class Element> struct writer {
  std::span<Element> to;
  template <class T> void operator()(std::size_t i, const T &value) const { to[i] = value; }
};

/// An operator for std::accumulate may treat the total and an element differently.
template <class Method> inline constexpr bool has_unlike_operands = false;
template <class Result, class Op, class A, class B, bool Quiet>
inline constexpr bool has_unlike_operands<Result (Op::*)(A, B) const noexcept(Quiet)> =
    !std::is_same_v<std::remove_cvref_t<A>, std::remove_cvref_t<B>>;

template <class T, class Op> T combine(Op &op, const T &a, const T &b) {
  if constexpr (requires { &Op::operator(); })
    static_assert(!has_unlike_operands<decltype(&Op::operator())>,
                  "op also combines two totals, so its parameters must have one type; use "
                  "kcc::transform_reduce to change each element first");
  return static_cast<T>(op(a, b));
}

/// Takes the items of one run in their order, and gives the result of each.
template <class T, class Init> class run_scanner {
public:
  /// `totals` has been scanned.
  template <class Op>
  run_scanner(std::size_t run, std::span<const T> totals, const Init &init, Op &op)
      : has_start_(run != 0) {
    if constexpr (is_exclusive)
      *start_ = run == 0 ? init : combine(op, init, totals[run - 1]);
    else if (run != 0)
      *start_ = totals[run - 1];
  }

  template <class Op> T next(bool is_first, const T &item, Op &op) {
    if constexpr (std::is_integral_v<T>) { // Nothing is rounded, so one running value will do.
      if constexpr (is_exclusive)
        return std::exchange(*start_, combine(op, *start_, item));
      else
        return *start_ = is_first && !has_start_ ? item : combine(op, *start_, item);
    } else if constexpr (is_exclusive) {
      const T result = is_first ? *start_ : combine(op, *start_, *sum_);
      *sum_ = is_first ? item : combine(op, *sum_, item);
      return result;
    } else {
      *sum_ = is_first ? item : combine(op, *sum_, item);
      return has_start_ ? combine(op, *start_, *sum_) : *sum_;
    }
  }

private:
  static constexpr bool is_exclusive = !std::is_same_v<Init, no_init>;

  slots<T> start_, sum_;
  bool has_start_;
};

/// A larger item fills whole sectors of a GPU's memory, so a thread may as well fetch its own.
template <class T> inline constexpr bool scans_in_tiles = sizeof(T) <= 16;

/// Gives each thread of a tile the items of one run, as `visit(is_first, item)`. A warp brings a
/// strip of 64 bytes of each of its runs to shared memory, and `store` gets them back from there.
template <class T, class Load, class Visit, class Store>
void walk_strips(std::size_t count, Load &load, Visit visit, Store &store) {
  constexpr unsigned width = sizeof(T) <= 4 ? 16 : sizeof(T) <= 8 ? 8 : 4;
  constexpr unsigned pitch = width + 1, rows_at_once = warp_size / width;
  KCC_DETAIL_SHARED slots<T, tile_threads * pitch> strips;

  const unsigned lane = thread_idx().x % warp_size, first_row = thread_idx().x - lane;
  const std::size_t first = (std::size_t{block_idx().x} * tile_threads + first_row) * run_length;
  if (first >= count)
    return;
  const auto items = static_cast<unsigned>(smaller(count - first, warp_size * run_length));
  for (unsigned column = 0; column < run_length; column += width) {
    const auto for_each_shared_item = [&](auto action) {
      const unsigned row = lane / width, in_row = lane % width;
      for (unsigned rows = 0; rows < warp_size; rows += rows_at_once)
        if (const unsigned at = (rows + row) * run_length + column + in_row; at < items)
          action(first + at, strips[(first_row + rows + row) * pitch + in_row]);
      sync_warp();
    };
    for_each_shared_item([&](std::size_t i, T &item) { item = load(i); });
    for (unsigned k = 0; k < width; ++k)
      if (lane * run_length + column + k < items)
        visit(column + k == 0, strips[thread_idx().x * pitch + k]);
    sync_warp();
    if constexpr (!std::is_null_pointer_v<Store>)
      for_each_shared_item([&](std::size_t i, const T &item) { store(i, item); });
  }
}

template <class T, class Load, class Op>
KCC_DETAIL_KERNEL void total_tiles(std::size_t count, Load load, std::span<T> totals, Op op) {
  fixed_block<tile_threads>();
  if (!runs_tiles())
    return;
  slots<T> total;
  std::nullptr_t no_store{};
  walk_strips<T>(
      count, load,
      [&](bool is_first, const T &item) { *total = is_first ? item : combine(op, *total, item); },
      no_store);
  if (const std::size_t run = global_idx(); run < totals.size())
    totals[run] = *total;
}

template <class T, class Load, class Store, class Init, class Op>
KCC_DETAIL_KERNEL void scan_tiles(std::size_t count, Load load, Store store,
                                  std::span<const T> totals, Init init, Op op) {
  fixed_block<tile_threads>();
  if (!runs_tiles())
    return;
  run_scanner<T, Init> run(smaller(global_idx(), totals.size()), totals, init, op);
  walk_strips<T>(
      count, load, [&](bool is_first, T &item) { item = run.next(is_first, item, op); }, store);
}

/// Calls `visit(is_first, i)` for the items of a run. A constant count lets the loop be unrolled.
template <class Visit> void walk_run(std::size_t run, std::size_t count, Visit visit) {
  const std::size_t first = run * run_length;
  visit(true, first);
  if (count - first >= run_length)
    for (std::size_t k = 1; k < run_length; ++k)
      visit(false, first + k);
  else
    for (std::size_t i = first + 1; i < count; ++i)
      visit(false, i);
}

template <class T, class Load, class Op>
KCC_DETAIL_KERNEL void total_runs(std::size_t count, Load load, std::span<T> totals, Op op) {
  for (const std::size_t run : kcc::grid(totals.size())) {
    if (scans_in_tiles<T> && runs_tiles())
      continue;
    slots<T> total;
    walk_run(run, count, [&](bool is_first, std::size_t i) {
      *total = is_first ? load(i) : combine<T>(op, *total, load(i));
    });
    totals[run] = *total;
  }
}

template <class T, class Load, class Store, class Init, class Op>
KCC_DETAIL_KERNEL void scan_runs(std::size_t count, Load load, Store store,
                                 std::span<const T> totals, Init init, Op op) {
  for (const std::size_t number : kcc::grid(totals.size() + 1)) {
    if (scans_in_tiles<T> && runs_tiles())
      continue;
    run_scanner<T, Init> run(number, totals, init, op);
    walk_run(number, count,
             [&](bool is_first, std::size_t i) { store(i, run.next(is_first, load(i), op)); });
  }
}

/// `totals` has one element for each run, and the last run may be short.
template <class T, class Load, class Op>
void total_each_run(std::size_t count, const Load &load, std::span<T> totals, const Op &op) {
  if constexpr (scans_in_tiles<T>)
    if (chooses_tiles())
      return launch_tiles(parts_of(totals.size(), tile_threads),
                          [&] { total_tiles(count, load, totals, op); });
  total_runs(count, load, totals, op);
}

/// `count` is not 0.
template <class T, class Load, class Store, class Init, class Op>
void scan(std::size_t count, const Load &load, const Store &store, const Init &init, const Op &op) {
  const scratch<T> totals((count - 1) / run_length);
  if (!totals.empty()) {
    total_each_run(totals.size() * run_length, load, totals.all(), op);
    algorithms::scan<T>(totals.size(), reader<T, T>{totals.read()}, writer<T>{totals.all()},
                        no_init(), op);
  }
  if constexpr (scans_in_tiles<T>)
    if (chooses_tiles())
      return launch_tiles(parts_of(totals.size() + 1, tile_threads),
                          [&] { scan_tiles(count, load, store, totals.read(), init, op); });
  scan_runs(count, load, store, totals.read(), init, op);
}

template <class T, class Element, class Out, class Init, class Op>
void scan_range(std::span<const Element> x, std::span<Out> out, const Init &init, const Op &op) {
  if (x.empty())
    return;
  const held from(x);
  algorithms::scan<T>(x.size(), reader<T, Element>{from.all()}, writer<Out>{out}, init, op);
}

/// Turns the size of each part into its end.
template <class T> void accumulate_counts(const scratch<T> &counts) {
  algorithms::scan<T>(counts.size(), reader<T, T>{counts.read()}, writer<T>{counts.all()},
                      no_init(), std::plus<>());
}

} // namespace KCC_DETAIL_MODE
} // namespace kcc::detail::algorithms
