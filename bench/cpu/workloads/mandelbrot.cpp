#include "bench/kernels/mandelbrot.hpp"
#include "bench/cpu/simd.hpp"
#include "bench/cpu/workloads.hpp"

namespace bench {
namespace {

constexpr int limit = 256;

/// Lanes that have escaped go on computing, but stop counting.
template <int Width> ints<Width> escape_times(floats<Width> re, float im) {
  floats<Width> x = 0, y = 0;
  ints<Width> steps = 0, inside = -1;
  for (int step = 0; step < limit; ++step) {
    inside &= x * x + y * y <= 4;
    if (!any(inside))
      break;
    steps -= inside;
    const floats<Width> next_x = x * x - y * y + re;
    y = 2 * x * y + im;
    x = next_x;
  }
  return steps;
}

/// Several vectors at once hide the latency of each one's chain of products.
template <int Width> void masked(int side, int *steps) {
  const float pitch = plane_side / side;
#pragma omp parallel for schedule(dynamic) firstprivate(side, steps, pitch)
  for (int row = 0; row < side; ++row)
    for (int column = 0; column < side; column += Width)
      store(steps + row * side + column,
            escape_times<Width>(plane_left + pitch * count_from<Width>(column),
                                plane_top + pitch * row));
}

} // namespace

result workloads::mandelbrot(contest &race) {
  const std::size_t side = race.scaled(832, 2, 4 * lanes), size = side * side;
  const float pitch = plane_side / side;
  const array<int> expected = tabulate(size, [&](std::size_t i) {
    const std::size_t row = i / side, column = i % side;
    return escape_time(plane_left + pitch * column, plane_top + pitch * row, limit);
  });
  array<int> steps(size);

  race.add_kcc([&] { with_kcc::mandelbrot(side, limit, steps); });
  race.add_openmp("1 masked vector", [&] { masked<lanes>(side, steps.data()); });
  race.add_openmp("2 masked vectors", [&] { masked<2 * lanes>(side, steps.data()); });
  race.add_openmp("4 masked vectors", [&] { masked<4 * lanes>(side, steps.data()); });
  race.add_opencl({"mandelbrot", {plane_left, plane_top, pitch, limit, steps}, {side, side}});
  return race.run(squared(side), size, writes(steps, expected, {.outliers = 0.005}));
}

} // namespace bench
