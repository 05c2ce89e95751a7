#include "blocks.hpp"

#include <kcc/kcc.hpp>

namespace bench::with_kcc {
namespace {

[[kernel]] void reduce_blocks(std::span<const float> values, std::span<float> sums) {
  kcc::fixed_block<reduction_block>();
  [[shared]] float partial[reduction_block];
  const unsigned t = kcc::thread_idx().x;
  partial[t] = values[kcc::global_idx()];
  kcc::sync_block();
  for (unsigned half = reduction_block / 2; half > 0; half /= 2) {
    if (t < half)
      partial[t] += partial[t + half];
    kcc::sync_block();
  }
  if (t == 0)
    sums[kcc::block_idx().x] = partial[0];
}

[[kernel]] void multiply_tiles(int order, std::span<const float> a, std::span<const float> b,
                               std::span<float> c) {
  kcc::fixed_block<tile, tile>();
  [[shared]] float a_tile[tile][tile], b_tile[tile][tile];
  const std::size_t x = kcc::thread_idx().x, y = kcc::thread_idx().y, n = order;
  const std::size_t column = kcc::global_idx(), row = std::size_t{kcc::block_idx().y} * tile + y;
  float sum = 0;
  for (std::size_t first = 0; first < n; first += tile) {
    a_tile[y][x] = a[row * n + first + x];
    b_tile[y][x] = b[(first + y) * n + column];
    kcc::sync_block();
    for (unsigned k = 0; k < tile; ++k)
      sum += a_tile[y][k] * b_tile[k][x];
    kcc::sync_block();
  }
  c[row * n + column] = sum;
}

} // namespace

void tree_reduction(std::span<const float> values, std::span<float> sums) {
  kcc::launch({.grid = sums.size(), .block = reduction_block}, reduce_blocks, values, sums);
}

void tiled_product(int order, std::span<const float> a, std::span<const float> b,
                   std::span<float> c) {
  kcc::launch({.grid = {order / tile, order / tile}, .block = {tile, tile}}, multiply_tiles, order,
              a, b, c);
}

} // namespace bench::with_kcc
