#include "matmul.hpp"

#include <kcc/kcc.hpp>

namespace bench::with_kcc {
namespace {

constexpr unsigned tile = matmul_tile;

[[kernel]] void multiply_tiles(std::size_t order, std::span<const float> a,
                               std::span<const float> b, std::span<float> c) {
  kcc::fixed_block<tile, tile>();
  [[shared]] float a_tile[tile][tile], b_tile[tile][tile];
  const unsigned x = kcc::thread_idx().x, y = kcc::thread_idx().y;
  const std::size_t column = kcc::global_idx(), row = std::size_t{kcc::block_idx().y} * tile + y;
  float sum = 0;
  for (std::size_t first = 0; first < order; first += tile) {
    a_tile[y][x] = a[row * order + first + x];
    b_tile[y][x] = b[(first + y) * order + column];
    kcc::sync_block();
    for (unsigned k = 0; k < tile; ++k)
      sum += a_tile[y][k] * b_tile[k][x];
    kcc::sync_block();
  }
  c[row * order + column] = sum;
}

} // namespace

void matmul(unsigned order, std::span<const float> a, std::span<const float> b,
            std::span<float> c) {
  kcc::launch({.grid = {order / tile, order / tile}, .block = {tile, tile}}, multiply_tiles, order,
              a, b, c);
}

} // namespace bench::with_kcc
