#include "bench/kernels/transpose.hpp"
#include "bench/cpu/simd.hpp"
#include "bench/cpu/workloads.hpp"

namespace bench {
namespace {

constexpr std::size_t tile = transpose_tile;

void move_through_buffer(std::size_t order, const float *in, float *out) {
  float buffer[tile][tile + 1];
  for (std::size_t y = 0; y < tile; ++y)
    std::copy_n(in + y * order, tile, buffer[y]);
  for (std::size_t y = 0; y < tile; ++y)
    for (std::size_t x = 0; x < tile; ++x)
      out[y * order + x] = buffer[x][y];
}

void move_directly(std::size_t order, const float *__restrict in, float *__restrict out) {
  for (std::size_t y = 0; y < tile; ++y)
    for (std::size_t x = 0; x < tile; ++x)
      out[y * order + x] = in[x * order + y];
}

/// Interleaving the upper rows with the lower ones three times transposes 8 x 8 floats.
void move_eight_rows(std::size_t order, const float *in, float *out) {
  floats<8> rows[8], mixed[8];
  for (int k = 0; k < 8; ++k)
    rows[k] = load<8>(in + k * order);
#pragma unroll
  for (int step = 0; step < 3; ++step) {
    for (int k = 0; k < 4; ++k) {
      mixed[2 * k] = __builtin_shufflevector(rows[k], rows[k + 4], 0, 8, 1, 9, 2, 10, 3, 11);
      mixed[2 * k + 1] = __builtin_shufflevector(rows[k], rows[k + 4], 4, 12, 5, 13, 6, 14, 7, 15);
    }
    for (int k = 0; k < 8; ++k)
      rows[k] = mixed[k];
  }
  for (int k = 0; k < 8; ++k)
    store(out + k * order, rows[k]);
}

void move_through_registers(std::size_t order, const float *in, float *out) {
  for (std::size_t y = 0; y < tile; y += 8)
    for (std::size_t x = 0; x < tile; x += 8)
      move_eight_rows(order, in + x * order + y, out + y * order + x);
}

template <auto MoveTile> void by_tiles(std::size_t order, const float *in, float *out) {
#pragma omp parallel for schedule(static) firstprivate(order, in, out)
  for (std::size_t top = 0; top < order; top += tile)
    for (std::size_t left = 0; left < order; left += tile)
      MoveTile(order, in + top * order + left, out + left * order + top);
}

} // namespace

result workloads::transpose(contest &race) {
  const std::size_t order = race.scaled(2848, 2, tile), size = order * order;
  const array<float> in = random_values(size, 0, 1, 1);
  const array<float> expected =
      tabulate(size, [&](std::size_t i) { return in[i % order * order + i / order]; });
  array<float> out(size);

  race.add_kcc([&] { with_kcc::transpose(order, in, out); });
  race.add_openmp("buffered tiles",
                  [&] { by_tiles<move_through_buffer>(order, in.data(), out.data()); });
  race.add_openmp("direct tiles", [&] { by_tiles<move_directly>(order, in.data(), out.data()); });
  race.add_openmp("8 x 8 shuffles",
                  [&] { by_tiles<move_through_registers>(order, in.data(), out.data()); });
  race.add_opencl({"transpose",
                   {in, out},
                   {order, order / tile * transpose_rows},
                   {tile, transpose_rows},
                   {{"TILE", tile}, {"ROWS", transpose_rows}}});
  return race.run(squared(order), size, writes(out, expected));
}

} // namespace bench
