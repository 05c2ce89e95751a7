// The density at each particle of a plane SPH fluid, from the particles of the nine nearest cells.
#ifdef ISPC
// clang-format off
static inline float spline(float q) {
  const float outer = max(1 - q, 0.f), inner = max(0.5f - q, 0.f);
  return 2 * outer * outer * outer - 8 * inner * inner * inner;
}

export void kernel(uniform int first, uniform int end, uniform int rows, uniform int columns,
                   const uniform int starts[], const uniform float x[], const uniform float y[],
                   const uniform float mass[], uniform float density[]) {
  for (uniform int i = first; i < end; ++i) {
    const uniform int column = (uniform int)x[i], row = (uniform int)y[i];
    const uniform int left = max(column - 1, 0), right = min(column + 2, columns);
    float sum = 0;
    for (uniform int r = max(row - 1, 0); r < min(row + 2, rows); ++r)
      foreach (j = starts[r * columns + left] ... starts[r * columns + right]) {
        const float dx = x[j] - x[i], dy = y[j] - y[i];
        const float squared = dx * dx + dy * dy;
        if (squared < 1) sum += mass[j] * spline(sqrt(squared));
      }
    density[i] = 40 / (7 * PI) * reduce_add(sum);
  }
}
// clang-format on
#else
#include "../wide.hpp"

#include <numbers>

namespace {

/// The cubic spline, which reaches as far as a cell is wide.
float spline(float q) {
  const float outer = std::max(1 - q, 0.f), inner = std::max(0.5f - q, 0.f);
  return 2 * outer * outer * outer - 8 * inner * inner * inner;
}

/// The particles are sorted by cell, and `starts` has the first of each cell.
[[kernel]] void sph_density(int rows, int columns, std::span<const int> starts,
                            std::span<const float> x, std::span<const float> y,
                            std::span<const float> mass, std::span<float> density) {
  EACH(i, density.size()) {
    const int column = static_cast<int>(x[i]), row = static_cast<int>(y[i]);
    const int left = std::max(column - 1, 0), right = std::min(column + 2, columns);
    float sum = 0;
    for (int r = std::max(row - 1, 0); r < std::min(row + 2, rows); ++r)
      for (int j = starts[r * columns + left]; j < starts[r * columns + right]; ++j) {
        const float dx = x[j] - x[i], dy = y[j] - y[i], squared = dx * dx + dy * dy;
        if (squared < 1)
          sum += mass[j] * spline(std::sqrt(squared));
      }
    density[i] = 40 / (7 * std::numbers::pi_v<float>)*sum;
  }
}

const bool entered = enter("sph_density", [](workspace &memory) -> job {
  const int rows = memory.scaled(32), columns = 64, cells = rows * columns, count = 8 * cells;
  const auto shifts = memory.random<int>(cells, 0, 6);
  const auto starts = memory.input(cells + 1, [=](int cell) {
    return 8 * cell + (cell > 0 && cell < cells ? shifts[cell] : 0);
  });
  const auto cell_of = [=](int i) -> int {
    return std::ranges::upper_bound(starts, i) - starts.begin() - 1;
  };
  const auto within = memory.random(2 * count, 0, 0.99f);
  const auto x = memory.input(count, [=](int i) { return cell_of(i) % columns + within[2 * i]; });
  const auto y = memory.input(count, [=](int i) {
    const int row = cell_of(i) / columns;
    return row + within[2 * i + 1];
  });
  const auto mass = memory.random(count, 0.1f, 0.15f);
  const auto density = memory.result(count, 1e-6);
  return {[=] { sph_density(rows, columns, starts, x, y, mass, density); },
          in_parts(count, rows, columns, starts, x, y, mass, density)};
});

} // namespace
#endif
