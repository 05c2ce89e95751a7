#include "bench/kernels/transpose.hpp"
#include "bench/cpu/simd.hpp"
#include "bench/cpu/workloads.hpp"

#include <array>

namespace bench {
namespace {

constexpr std::size_t tile = transpose_tile;

void move_directly(std::size_t order, const float *__restrict in, float *__restrict out) {
  for (std::size_t y = 0; y < tile; ++y)
    for (std::size_t x = 0; x < tile; ++x)
      out[y * order + x] = in[x * order + y];
}

/// Turns 8 rows of 4 floats into 4 rows of 8. In each half of the vectors, interleaving the upper
/// rows with the lower ones twice transposes 4 x 4 floats.
void move_eight_rows(const float *in, std::size_t in_stride, float *out, std::size_t out_stride) {
  std::array<floats<8>, 4> rows;
  for (int k = 0; k < 4; ++k)
    rows[k] = __builtin_shufflevector(load<4>(in + k * in_stride),
                                      load<4>(in + (k + 4) * in_stride), 0, 1, 2, 3, 4, 5, 6, 7);
  for (int step = 0; step < 2; ++step) {
    const auto old = rows;
    for (int k = 0; k < 2; ++k) {
      rows[2 * k] = __builtin_shufflevector(old[k], old[k + 2], 0, 8, 1, 9, 4, 12, 5, 13);
      rows[2 * k + 1] = __builtin_shufflevector(old[k], old[k + 2], 2, 10, 3, 11, 6, 14, 7, 15);
    }
  }
  for (int k = 0; k < 4; ++k)
    store(out + k * out_stride, rows[k]);
}

void shuffle_tile(const float *in, std::size_t in_stride, float *out, std::size_t out_stride) {
  for (std::size_t y = 0; y < tile; y += 4)
    for (std::size_t x = 0; x < tile; x += 8)
      move_eight_rows(in + x * in_stride + y, in_stride, out + y * out_stride + x, out_stride);
}

void move_by_shuffles(std::size_t order, const float *in, float *out) {
  shuffle_tile(in, order, out, order);
}

void move_by_streaming(std::size_t order, const float *in, float *out) {
  alignas(floats<lanes>) float buffer[tile * tile];
  shuffle_tile(in, order, buffer, tile);
  for (std::size_t y = 0; y < tile; ++y)
    for (std::size_t x = 0; x < tile; x += lanes)
      stream(out + y * order + x, load<lanes>(buffer + y * tile + x));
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
  race.add_openmp("scalar tiles", [&] { by_tiles<move_directly>(order, in.data(), out.data()); });
  race.add_openmp("shuffled tiles",
                  [&] { by_tiles<move_by_shuffles>(order, in.data(), out.data()); });
  race.add_openmp("streaming stores",
                  [&] { by_tiles<move_by_streaming>(order, in.data(), out.data()); });
  race.add_opencl({"transpose",
                   {in, out},
                   {order, order / tile * transpose_rows},
                   {tile, transpose_rows},
                   {{"TILE", tile}, {"ROWS", transpose_rows}}});
  return race.run(squared(order), size, writes(out, expected));
}

} // namespace bench
