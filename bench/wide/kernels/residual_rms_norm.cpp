// Adds a residual and normalises by the root mean square, with one warp for a row.
#ifdef ISPC
// clang-format off
export void kernel(uniform int first, uniform int end, uniform int columns, const uniform float x[],
                   const uniform float residual[], const uniform float gain[], uniform float sum[],
                   uniform float y[]) {
  for (uniform int row = first; row < end; ++row) {
    const uniform int start = row * columns;
    float squares = 0;
    foreach (j = 0 ... columns) {
      const float v = x[start + j] + residual[start + j];
      sum[start + j] = v;
      squares += v * v;
    }
    const uniform float scale = 1 / sqrt(reduce_add(squares) / columns + 1e-6f);
    foreach (j = 0 ... columns) y[start + j] = sum[start + j] * scale * gain[j];
  }
}
// clang-format on
#else
#include "../wide.hpp"

namespace {

#ifdef KCC_SERIAL
void add_and_normalise(int rows, int columns, std::span<const float> x,
                       std::span<const float> residual, std::span<const float> gain,
                       std::span<float> sum, std::span<float> y) {
  EACH(row, rows) {
    const int start = row * columns;
    float squares = 0;
    for (int j = 0; j < columns; ++j) {
      const float v = x[start + j] + residual[start + j];
      sum[start + j] = v;
      squares += v * v;
    }
    const float scale = 1 / std::sqrt(squares / columns + 1e-6f);
    for (int j = 0; j < columns; ++j)
      y[start + j] = sum[start + j] * scale * gain[j];
  }
}
#else
[[kernel]] void normalise_rows(int rows, int columns, std::span<const float> x,
                               std::span<const float> residual, std::span<const float> gain,
                               std::span<float> sum, std::span<float> y) {
  const int row = kcc::global_idx() / kcc::warp_size, lane = kcc::lane_idx();
  if (row >= rows)
    return;
  const int start = row * columns;
  float squares = 0;
  for (int j = lane; j < columns; j += kcc::warp_size) {
    const float v = x[start + j] + residual[start + j];
    sum[start + j] = v;
    squares += v * v;
  }
  for (int mask = kcc::warp_size / 2; mask > 0; mask /= 2)
    squares += kcc::shuffle_xor(squares, mask);
  const float scale = 1 / std::sqrt(squares / columns + 1e-6f);
  for (int j = lane; j < columns; j += kcc::warp_size)
    y[start + j] = sum[start + j] * scale * gain[j];
}

void add_and_normalise(int rows, int columns, std::span<const float> x,
                       std::span<const float> residual, std::span<const float> gain,
                       std::span<float> sum, std::span<float> y) {
  constexpr int warps = 4;
  kcc::launch({.grid = (rows + warps - 1) / warps, .block = warps * kcc::warp_size}, normalise_rows,
              rows, columns, x, residual, gain, sum, y);
}
#endif

const bool entered = enter("residual_rms_norm", [](workspace &memory) -> job {
  const int rows = memory.scaled(640), columns = 1152;
  const auto x = memory.random(rows * columns, -2, 2);
  const auto residual = memory.random(rows * columns, -4, 4);
  const auto gain = memory.random(columns, 0.5f, 1.5f);
  const auto sum = memory.result(rows * columns), y = memory.result(rows * columns, 1e-5);
  return {[=] { add_and_normalise(rows, columns, x, residual, gain, sum, y); },
          in_parts(rows, columns, x, residual, gain, sum, y)};
});

} // namespace
#endif
