// Every name of <kcc/kcc.hpp> in kcc 0.1. ENTRY names the function that runs it all.
#include "../Check.h"

#include <kcc/array.hpp>
#include <kcc/kcc.hpp>

#include <atomic>
#include <cassert>
#include <cstdio>
#include <functional>
#include <stdexcept>

/// The linker keeps one of these for all objects whose T has the same name, as it does with T's own
/// functions. So a type that changes its size must change its name or its inline namespace.
template <class T> [[gnu::noinline]] std::size_t size_for_the_linker() { return sizeof(T); }

namespace {

template <class... T> bool keep_their_sizes() {
  return ((size_for_the_linker<T>() == sizeof(T)) && ...);
}

void layouts() {
  using line = decltype(kcc::grid(1));
  using cube = decltype(kcc::grid3(1, 1, 1));
  using serial = decltype(kcc::range(1));
  CHECK(keep_their_sizes<line, cube, decltype(std::declval<line>().begin()),
                         decltype(std::declval<cube>().begin())>());
  CHECK(keep_their_sizes<serial, decltype(serial().begin())>());
  CHECK(keep_their_sizes<kcc::view<int, 2>, kcc::array<int, 2>, kcc::buffer<int>>());
  CHECK(keep_their_sizes<kcc::config, kcc::stream, kcc::event, kcc::device, kcc::error>());
  CHECK(keep_their_sizes<kcc::dim3, kcc::half, kcc::bfloat16, kcc::vec<float, 8>>());
  CHECK(keep_their_sizes<decltype(kcc::stats())>());
}

using ints = std::vector<int>;

template <class Action> bool throws(const char *part, Action action) {
  try {
    action();
  } catch (const kcc::error &problem) {
    return std::string(static_cast<const std::runtime_error &>(problem).what()).find(part) !=
           std::string::npos;
  }
  return false;
}

void fill(std::span<int> out, int first) {
  for (auto i : kcc::grid(out.size()))
    out[i] = first + static_cast<int>(i);
}

void fill(kcc::view<int, 2> out) {
  for (auto [i, j] : kcc::grid2(out.extent(0), out.extent(1)))
    out(i, j) = static_cast<int>(10 * i + j);
}

[[kernel]] void count_from(int first, std::span<int> out) { fill(out, first); }
[[kcc::kernel]] void number(kcc::view<int, 2> out) { fill(out); }

struct pair_of_spans {
  std::span<const int> from;
  std::span<int> to;
};

template <class F> [[kernel]] void transform(pair_of_spans data, F function) {
  for (auto i : kcc::grid(4, -1, -2))
    data.to[i] = function(data.from[i]);
}

int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

[[kernel]] void total(int *out) {
  int sum = 0;
  for (auto [i, j, k] : kcc::grid3(2, 3, 4))
    for (int times : kcc::range(1, 3))
      sum += times * fibonacci(i + j + k);
  sum = kcc::block_reduce(sum, std::plus{});
  if (kcc::thread_idx().x == 0)
    kcc::atomic_add(*out, sum);
}

void loops_and_arguments() {
  ints values(5), results(5, -1);
  count_from(3, values);
  transform({values, results}, [factor = 2](int x) { return x * factor; });
  CHECK(results == ints{6, -1, 10, -1, 14});

  ints cells(8, -1);
  const kcc::view<int, 2> table(cells, {2, 4});
  number(table.slice(1, 0, 4, 2).transpose());
  CHECK(cells == ints{0, -1, 10, -1, 1, -1, 11, -1});
  const kcc::view<const int, 2> strided = kcc::view(cells.data(), {2, 2}, {4, 2});
  CHECK(strided[1][1] == 11 && strided.size() == 4 && strided.stride(0) == 4 && !strided.empty());

  // On the host these use inline functions that the linker shares with other objects.
  fill(values, 20);
  fill(table);
  CHECK(values == ints{20, 21, 22, 23, 24} && cells == ints{0, 1, 2, 3, 10, 11, 12, 13});

  kcc::buffer<int> sum(1);
  total(sum.data());
  CHECK(sum.to_vector()[0] == 174);
  CHECK(throws("span", [&] { total(values.data()); }));
}

[[kernel]] void in_a_block(std::span<int> out) {
  kcc::fixed_block<16, 4>();
  [[shared]] int first[64];
  [[kcc::shared]] int second;
  const std::span<int> third = kcc::dynamic_shared<int>();
  const int lane = kcc::lane_idx(), rank = kcc::thread_idx().y * 16 + kcc::thread_idx().x;
  first[rank] = rank;
  if (rank == 0)
    second = third[1] = 100;
  kcc::sync_block();
  kcc::sync_warp();
  const int found[] = {first[63 - rank] + second + third[1] + static_cast<int>(third.size()),
                       kcc::shuffle(rank, 1),
                       kcc::shuffle_up(rank, 2),
                       kcc::shuffle_down(rank, 2),
                       kcc::shuffle_xor(rank, 1),
                       static_cast<int>(kcc::ballot(lane < 3)),
                       kcc::any(lane == 3) + 2 * kcc::all(lane == 3),
                       kcc::warp_reduce(lane, std::plus{}),
                       kcc::warp_scan(1, std::plus{}),
                       kcc::block_scan(1, std::plus{}),
                       static_cast<int>(kcc::block_dim().y * kcc::grid_dim().x * kcc::warp_size),
                       static_cast<int>(kcc::global_idx() + 100 * kcc::global_size())};
  if (rank == 37 && kcc::block_idx().x == 1)
    for (auto i : kcc::range(out.size()))
      out[i] = found[i];
}

/// Only one warp shuffles, so on the CPU each thread needs a stack.
[[kernel]] void warps_part(std::span<int> out) {
  int value = static_cast<int>(kcc::thread_idx().x);
  if (value < 32)
    value = kcc::shuffle_xor(value, 31);
  kcc::sync_block();
  out[kcc::thread_idx().x] = value;
}

[[kernel]] void backwards(std::span<int> scratch, std::span<int> out) {
  fill(scratch, 0);
  kcc::sync_grid();
  for (auto i : kcc::grid(out.size()))
    out[i] = scratch[out.size() - 1 - i];
}

[[kernel]] void atomics(std::span<unsigned> cells) {
  kcc::atomic_sub(cells[0], 1), kcc::atomic_min(cells[1], 2), kcc::atomic_max(cells[2], 9);
  kcc::atomic_and(cells[3], 3), kcc::atomic_or(cells[4], 1), kcc::atomic_xor(cells[5], 2);
  kcc::atomic_inc(cells[6], 6), kcc::atomic_dec(cells[7], 3), kcc::atomic_cas(cells[8], 6, 1);
  std::atomic_thread_fence(std::memory_order_release);
  std::atomic_ref(cells[9]).fetch_add(kcc::atomic_exchange(cells[10], 8));
}

void blocks() {
  ints found(12);
  kcc::launch({.grid = 2, .block = kcc::dim3(16, 4), .shared_bytes = 8}, in_a_block, found);
  CHECK(found == ints{228, 33, 35, 39, 36, 7, 1, 496, 6, 38, 256, 3221});
  CHECK(throws("in_a_block", [&] { kcc::launch({.block = 8}, in_a_block, found); }));

  ints lanes(40), scratch(40);
  kcc::launch({.block = 40}, [&] { warps_part(lanes); });
  CHECK(lanes[1] == 30 && lanes[39] == 39);
  CHECK(throws("kcc::launch", [&] { warps_part(lanes); }));
  backwards(scratch, lanes);
  CHECK(lanes[0] == 39 && lanes[39] == 0);

  std::vector<unsigned> cells(11, 6);
  atomics(cells);
  CHECK(cells == std::vector<unsigned>{5, 2, 9, 2, 7, 4, 0, 3, 1, 12, 8});
}

[[kernel]] void numbers(kcc::half h, kcc::bfloat16 b, kcc::vec<float, 4> v, std::span<float> out) {
  v = v * 2 + v;
  out[0] = h + kcc::half(1), out[1] = b * b, out[2] = v[3], out[3] = std::exp(v[0]);
  kcc::print("printed", 1, 2.5, true, v, kcc::dim3(0, 0, 0));
  std::printf("formatted %d\n", static_cast<int>(out.size()));
}

[[kernel]] void fails(int how) {
  assert(how != 1);
  if (how == 2)
    throw std::invalid_argument("two");
}

void values_and_failures() {
  std::vector<float> out(4);
  numbers(2048, 1.5, {0, 1, 2, 3}, out);
  CHECK(out == std::vector<float>{2048, 2.25, 9, 1});
  CHECK(throws("how != 1", [] { fails(1); }));
  CHECK(throws("two", [] { fails(2); }));
}

void host() {
  const kcc::device chosen = kcc::current_device();
  CHECK(!chosen.name().empty() && !kcc::devices().back().is_gpu());
  kcc::set_device(chosen);

  const auto before = kcc::stats();
  ints values{1, 2, 3};
  kcc::buffer<int> first(values), second(3);
  kcc::stream work, other;
  const kcc::event start = work.record();
  kcc::launch(work, count_from, 7, first);
  other.wait(work.record());
  kcc::launch(kcc::config{.grid = 2, .block = 2, .stream = &other}, count_from, 4, second);
  CHECK(kcc::elapsed_ms(start, other.record()) >= 0);
  first.copy_to(values);
  CHECK(values == ints{7, 8, 9} && first.size() == 3);
  first.copy_from(second);
  CHECK(first.to_vector() == ints{4, 5, 6});
  kcc::launch(work, [] { fails(2); });
  CHECK(throws("two", [&] { work.synchronize(); }));
  kcc::synchronize();

  const auto after = kcc::stats();
  CHECK(after.launches - before.launches == 3);
  CHECK(!chosen.is_gpu() || (after.bytes_to_device - before.bytes_to_device == 12 &&
                             after.bytes_to_host - before.bytes_to_host == 24));
}

} // namespace

extern "C" void ENTRY() {
  layouts();
  loops_and_arguments();
  blocks();
  values_and_failures();
  host();
}
