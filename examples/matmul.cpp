// A matrix product that passes tiles through shared memory, for any sizes and strides.
//
//   kcc run matmul.cpp

#include <kcc/kcc.hpp>

#include <cstdlib>
#include <iostream>
#include <vector>

constexpr unsigned tile = 16;

using input = kcc::view<const float, 2>;

float element_or_zero(input matrix, std::size_t row, std::size_t column) {
  return row < matrix.extent(0) && column < matrix.extent(1) ? matrix(row, column) : 0;
}

[[kernel]] void multiply(input a, input b, kcc::view<float, 2> product) {
  kcc::fixed_block<tile, tile>();
  [[shared]] float a_tile[tile][tile], b_tile[tile][tile];
  const unsigned x = kcc::thread_idx().x, y = kcc::thread_idx().y;
  const std::size_t row = std::size_t{kcc::block_idx().y} * tile + y, column = kcc::global_idx();

  float sum = 0;
  for (std::size_t first = 0; first < a.extent(1); first += tile) {
    a_tile[y][x] = element_or_zero(a, row, first + x);
    b_tile[y][x] = element_or_zero(b, first + y, column);
    kcc::sync_block();
    for (unsigned k = 0; k < tile; ++k)
      sum += a_tile[y][k] * b_tile[k][x];
    kcc::sync_block(); // The next round overwrites the tiles.
  }
  if (row < product.extent(0) && column < product.extent(1))
    product(row, column) = sum;
}

int main() {
  constexpr int rows = 70, inner = 90, columns = 50;
  // Small whole numbers, whose sums are exact.
  std::vector<float> a_values(rows * inner), b_values(columns * inner), results(rows * columns);
  for (std::size_t i = 0; i < a_values.size(); ++i)
    a_values[i] = static_cast<float>(i % 11) - 5;
  for (std::size_t i = 0; i < b_values.size(); ++i)
    b_values[i] = static_cast<float>(i % 7) - 3;

  const input a(a_values, {rows, inner}), b = input(b_values, {columns, inner}).transpose();
  const kcc::view<float, 2> product(results, {rows, columns});
  const kcc::dim3 tiles((columns + tile - 1) / tile, (rows + tile - 1) / tile);
  kcc::launch({.grid = tiles, .block = {tile, tile}}, multiply, a, b, product);

  int wrong = 0;
  for (int row = 0; row < rows; ++row)
    for (int column = 0; column < columns; ++column) {
      float expected = 0;
      for (int k = 0; k < inner; ++k)
        expected += a(row, k) * b(k, column);
      wrong += product(row, column) != expected;
    }
  std::cout << wrong << " of " << product.size() << " elements are wrong\n";
  return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
