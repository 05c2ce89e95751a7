// A matrix of 4-bit weights, with a scale for each 64, times a vector. One warp takes a row.
#ifdef ISPC
// clang-format off
export void kernel(uniform int first, uniform int end, uniform int groups,
                   const uniform uint8 weights[], const uniform float scales[],
                   const uniform float x[], uniform float y[]) {
  for (uniform int row = first; row < end; ++row) {
    float sum = 0;
    for (uniform int g = 0; g < groups; ++g) {
      const uniform int group = row * groups + g;
      float part = 0;
      foreach (j = 0 ... 32) {
        const int pair = weights[group * 32 + j];
        part += ((pair & 15) - 8) * x[g * 64 + j] + ((pair >> 4) - 8) * x[g * 64 + 32 + j];
      }
      sum += scales[group] * part;
    }
    y[row] = reduce_add(sum);
  }
}
// clang-format on
#else
#include "../wide.hpp"

namespace {

// Byte j of a group holds its weights j and j + 32, each plus 8.
constexpr int group_size = 64, group_bytes = 32;

float pair_product(int pair, float low, float high) {
  return ((pair & 15) - 8) * low + ((pair >> 4) - 8) * high;
}

#ifdef KCC_SERIAL
void multiply(int rows, int groups, std::span<const std::uint8_t> weights,
              std::span<const float> scales, std::span<const float> x, std::span<float> y) {
  EACH(row, rows) {
    float sum = 0;
    for (int g = 0; g < groups; ++g) {
      const int group = row * groups + g;
      float part = 0;
      for (int j = 0; j < group_bytes; ++j) {
        const int column = g * group_size + j;
        part += pair_product(weights[group * group_bytes + j], x[column], x[column + group_bytes]);
      }
      sum += scales[group] * part;
    }
    y[row] = sum;
  }
}
#else
[[kernel]] void multiply_rows(int rows, int groups, std::span<const std::uint8_t> weights,
                              std::span<const float> scales, std::span<const float> x,
                              std::span<float> y) {
  const int lane = kcc::thread_idx().x;
  const int row = kcc::block_idx().x * kcc::block_dim().y + kcc::thread_idx().y;
  if (row >= rows)
    return;
  float sum = 0;
  for (int g = 0; g < groups; ++g) {
    const int group = row * groups + g, column = g * group_size + lane;
    sum += scales[group] *
           pair_product(weights[group * group_bytes + lane], x[column], x[column + group_bytes]);
  }
  sum = kcc::warp_reduce(sum, std::plus{});
  if (lane == 0)
    y[row] = sum;
}

void multiply(int rows, int groups, std::span<const std::uint8_t> weights,
              std::span<const float> scales, std::span<const float> x, std::span<float> y) {
  constexpr int warps = 4;
  kcc::launch({.grid = (rows + warps - 1) / warps, .block = {kcc::warp_size, warps}}, multiply_rows,
              rows, groups, weights, scales, x, y);
}
#endif

const bool entered = enter("int4_matvec", [](workspace &memory) -> job {
  const int rows = memory.scaled(4096), groups = 64;
  const auto weights = memory.random<std::uint8_t>(rows * groups * group_bytes, 0, 256);
  const auto scales = memory.random(rows * groups, 0.002f, 0.01f);
  const auto x = memory.random(groups * group_size, -1, 1);
  const auto y = memory.result(rows, 3e-6);
  return {[=] { multiply(rows, groups, weights, scales, x, y); },
          in_parts(rows, groups, weights, scales, x, y)};
});

} // namespace
#endif
