// Heat spreading through a plate whose edges stay cold. One launch takes all the time steps.
//
//   kcc run heat.cpp

#include <kcc/kcc.hpp>

#include <cmath>
#include <cstdlib>
#include <iostream>
#include <numbers>
#include <vector>

using plate = kcc::view<double, 2>;

constexpr double rate = 0.2; // Stable up to 0.25.

/// After an even number of steps the result is in `now`.
[[kernel]] void diffuse(plate now, plate next, int steps) {
  for (int step = 0; step < steps; ++step) {
    for (auto [row, column] : kcc::grid2(now.extent(0) - 2, now.extent(1) - 2)) {
      const auto i = row + 1, j = column + 1;
      const double around = now(i - 1, j) + now(i + 1, j) + now(i, j - 1) + now(i, j + 1);
      next(i, j) = now(i, j) + rate * (around - 4 * now(i, j));
    }
    kcc::sync_grid();
    std::swap(now, next);
  }
}

int main() {
  constexpr int rows = 48, columns = 64, steps = 40;
  constexpr double down = std::numbers::pi / (rows - 1), across = std::numbers::pi / (columns - 1);
  // This pattern keeps its shape, and fades by a known factor at each step.
  const auto pattern = [](int i, int j) { return std::sin(i * down) * std::sin(j * across); };
  const double fading = 1 - rate * (4 - 2 * std::cos(down) - 2 * std::cos(across));

  std::vector<double> values(rows * columns), scratch(rows * columns);
  const plate heat(values, {rows, columns});
  for (int i = 1; i < rows - 1; ++i)
    for (int j = 1; j < columns - 1; ++j)
      heat(i, j) = pattern(i, j);

  diffuse(heat, plate(scratch, {rows, columns}), steps);

  int wrong = 0;
  for (int i = 0; i < rows; ++i)
    for (int j = 0; j < columns; ++j)
      wrong += !(std::abs(heat(i, j) - std::pow(fading, steps) * pattern(i, j)) < 1e-12);
  std::cout << wrong << " of " << heat.size() << " points differ from the exact solution\n";
  return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
