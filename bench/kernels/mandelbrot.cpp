#include "mandelbrot.hpp"

#include <kcc/kcc.hpp>

namespace bench::with_kcc {

[[kernel]] void mandelbrot(int side, int limit, std::span<int> steps) {
  const float pitch = plane_side / static_cast<float>(side);
  for (auto [row, column] : kcc::grid2(side, side))
    steps[row * side + column] = escape_time(plane_left + pitch * static_cast<float>(column),
                                             plane_top + pitch * static_cast<float>(row), limit);
}

} // namespace bench::with_kcc
