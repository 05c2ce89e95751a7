#include "bench/kernels/matmul.hpp"
#include "bench/cpu/simd.hpp"
#include "bench/cpu/workloads.hpp"

namespace bench {
namespace {

constexpr std::size_t tile = matmul_tile;
using tile_row = floats<tile>;
/// As many rows of sums as fill eight registers.
constexpr std::size_t rows_at_once = lanes / 2;

/// Adds the product of two tiles, whose rows are `stride` apart, to `sums`.
void add_product(const float *a, const float *b, std::size_t stride, tile_row *sums) {
  for (std::size_t top = 0; top < tile; top += rows_at_once) {
    tile_row held[rows_at_once];
    for (std::size_t y = 0; y < rows_at_once; ++y)
      held[y] = sums[top + y];
#pragma unroll 2
    for (std::size_t k = 0; k < tile; ++k) {
      const tile_row b_row = load<tile>(b + k * stride);
      for (std::size_t y = 0; y < rows_at_once; ++y)
        held[y] += a[(top + y) * stride + k] * b_row;
    }
    for (std::size_t y = 0; y < rows_at_once; ++y)
      sums[top + y] = held[y];
  }
}

void add_product_of_copies(const float *a, const float *b, std::size_t stride, tile_row *sums) {
  alignas(tile_row) float a_tile[tile * tile], b_tile[tile * tile];
  for (std::size_t y = 0; y < tile; ++y) {
    std::copy_n(a + y * stride, tile, a_tile + y * tile);
    std::copy_n(b + y * stride, tile, b_tile + y * tile);
  }
  add_product(a_tile, b_tile, tile, sums);
}

template <auto AddProduct>
void by_tiles(std::size_t order, const float *a, const float *b, float *c) {
#pragma omp parallel for collapse(2) schedule(static) firstprivate(order, a, b, c)
  for (std::size_t top = 0; top < order; top += tile)
    for (std::size_t left = 0; left < order; left += tile) {
      tile_row sums[tile] = {};
      for (std::size_t first = 0; first < order; first += tile)
        AddProduct(a + top * order + first, b + first * order + left, order, sums);
      for (std::size_t y = 0; y < tile; ++y)
        store(c + (top + y) * order + left, sums[y]);
    }
}

array<float> reference(std::size_t order, const array<float> &a, const array<float> &b) {
  array<float> c(order * order);
  for (std::size_t row = 0; row < order; ++row)
    for (std::size_t k = 0; k < order; ++k)
      for (std::size_t column = 0; column < order; ++column)
        c[row * order + column] += a[row * order + k] * b[k * order + column];
  return c;
}

} // namespace

result workloads::matmul(contest &race) {
  const std::size_t order = race.scaled(560, 3, tile), size = order * order;
  const array<float> a = whole_numbers(size, 1), b = whole_numbers(size, 2);
  const array<float> expected = reference(order, a, b);
  array<float> c(size);

  race.add_kcc([&] { with_kcc::matmul(order, a, b, c); });
  race.add_openmp("copied tiles",
                  [&] { by_tiles<add_product_of_copies>(order, a.data(), b.data(), c.data()); });
  race.add_openmp("tiles in place",
                  [&] { by_tiles<add_product>(order, a.data(), b.data(), c.data()); });
  race.add_opencl({"matmul", {a, b, c}, {order, order}, {tile, tile}, {{"TILE", tile}}});
  return race.run(squared(order), size * order, writes(c, expected));
}

} // namespace bench
