// The workloads that use kcc's views, collectives and algorithms. library_twins.cuh has their
// twins.
#include "inputs.hpp"

#include <kcc/algorithm.hpp>

namespace bench::gpu {
namespace {

constexpr unsigned cub_tile = 8 * block, digits = 256;

[[kernel]] void diffuse(kcc::view<const float, 3> u, kcc::view<float, 3> next) {
  const int side = static_cast<int>(u.extent(0)) - 2;
  for (const auto [i, j, k] : kcc::grid3(side, side, side)) {
    const int z = i + 1, y = j + 1, x = k + 1;
    next(z, y, x) = 0.4f * u(z, y, x) + 0.1f * (u(z, y, x - 1) + u(z, y, x + 1) + u(z, y - 1, x) +
                                                u(z, y + 1, x) + u(z - 1, y, x) + u(z + 1, y, x));
  }
}

contest stencil_3d(twin other, bool small) {
  const int side = small ? 66 : 514, n = side * side * side, inner = side - 2;
  const memory<float> in = floats(n), ours(n), theirs(n);
  return {[=] {
            diffuse(kcc::view(in.span(), {side, side, side}),
                    kcc::view(ours.span(), {side, side, side}));
          },
          [=] {
            other({blocks_for(inner, tile.x), blocks_for(inner, tile.y), inner}, tile, side,
                  in.data(), theirs.data());
          },
          close(ours, theirs, 1e-6), 8.0 * n};
}

[[kernel]] void softmax_rows(int columns, std::span<const float> x, std::span<float> y) {
  kcc::fixed_block<block>();
  const int first = kcc::block_idx().x * columns, own = kcc::thread_idx().x, step = block;
  float top = -1e30f, sum = 0;
  for (int j = own; j < columns; j += step)
    top = std::max(top, x[first + j]);
  top = kcc::block_reduce(top, [](float a, float b) { return std::max(a, b); });
  for (int j = own; j < columns; j += step)
    sum += y[first + j] = std::exp(x[first + j] - top);
  sum = kcc::block_reduce(sum, std::plus());
  for (int j = own; j < columns; j += step)
    y[first + j] /= sum;
}

contest softmax(twin other, bool small) {
  const int rows = small ? 8 : 16'384, columns = 4000, n = rows * columns;
  const memory<float> x = floats(n, -4, 4), ours(n), theirs(n);
  return {[=] {
            kcc::launch({.grid = rows, .block = block}, softmax_rows, columns, x.span(),
                        ours.span());
          },
          [=] { other(rows, block, columns, x.data(), theirs.data()); }, close(ours, theirs, 1e-6)};
}

memory<unsigned> words(std::size_t count) {
  return generated(count, [] {
    return static_cast<unsigned>(between(0, 65'535)) << 16 |
           static_cast<unsigned>(between(0, 65'535));
  });
}

[[kernel]] void scan_blocks(std::span<const unsigned> x, std::span<unsigned> sums) {
  kcc::fixed_block<block>();
  sums[kcc::global_idx()] = kcc::block_scan(x[kcc::global_idx()], std::plus());
}

contest block_scan(twin other, bool small) {
  const unsigned blocks = small ? 20 : 1 << 18, n = blocks * block;
  const memory<unsigned> x = words(n), ours(n), theirs(n);
  return {
      [=] { kcc::launch({.grid = blocks, .block = block}, scan_blocks, x.span(), ours.span()); },
      [=] { other(blocks, block, x.data(), theirs.data()); }, close(ours, theirs, 0), 8.0 * n};
}

/// Launches CUB's inclusive scan of `count` words, which fill whole tiles.
struct cub_scan {
  twin scan_tiles, total_tiles = scan_tiles["total_tiles"], scan_totals = scan_tiles["scan_totals"];
  unsigned tiles;
  memory<unsigned> totals{tiles};

  cub_scan(twin any, unsigned count) : scan_tiles(any["scan"]), tiles(count / cub_tile) {}

  void submit(const unsigned *x, unsigned *sums) const {
    total_tiles.submit(nullptr, tiles, block, x, totals.data());
    scan_totals.submit(nullptr, 1, block, tiles, totals.data());
    scan_tiles.submit(nullptr, tiles, block, x, totals.data(), sums);
  }
};

contest scan(twin other, bool small) {
  const unsigned n = small ? 1 << 16 : 1 << 26;
  const memory<unsigned> x = words(n), ours(n), theirs(n);
  return {[=] { kcc::inclusive_scan(x.span(), ours.span()); },
          [=, steps = cub_scan(other, n)] {
            steps.submit(x.data(), theirs.data());
            wait_for(nullptr);
          },
          close(ours, theirs, 0), 8.0 * n};
}

contest copy_if(twin other, bool small) {
  const unsigned n = small ? 1 << 16 : 1 << 26, tiles = n / cub_tile;
  const memory<unsigned> x = words(n), ours(n), theirs(n), totals(tiles);
  return {[=] { kcc::copy_if(x.span(), ours.span(), [](unsigned word) { return word % 2 == 1; }); },
          [=, count_odd = other["count_odd"], scan_totals = other["scan_totals"]] {
            count_odd.submit(nullptr, tiles, block, x.data(), totals.data());
            scan_totals.submit(nullptr, 1, block, tiles, totals.data());
            other(tiles, block, x.data(), totals.data(), theirs.data());
          },
          close(ours, theirs, 0)};
}

/// Each side starts by copying the keys.
contest sort(twin other, bool small) {
  const unsigned n = small ? 1 << 16 : 1 << 26, tiles = n / cub_tile;
  const memory<unsigned> x = words(n), ours(n), theirs(n), spare(n), ends(digits * tiles);
  return {[=] {
            kcc::copy(x.span(), ours.span());
            kcc::sort(ours.span());
          },
          [=, count_digits = other["count_digits"], steps = cub_scan(other, digits * tiles)] {
            kcc::copy(x.span(), theirs.span());
            unsigned *from = theirs.data(), *to = spare.data();
            for (int shift = 0; shift < 32; shift += 8, std::swap(from, to)) {
              count_digits.submit(nullptr, tiles, block, shift, from, ends.data());
              steps.submit(ends.data(), ends.data());
              other.submit(nullptr, tiles, block, shift, from, ends.data(), to);
            }
            wait_for(nullptr);
          },
          close(ours, theirs, 0)};
}

const workload all[] = {{"stencil_3d", stencil_3d}, {"softmax", softmax},
                        {"block_scan", block_scan}, {"scan", scan},
                        {"copy_if", copy_if},       {"sort", sort}};

} // namespace

std::span<const workload> library_workloads() { return all; }

} // namespace bench::gpu
