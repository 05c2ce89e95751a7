#pragma once

#include "host_device.hpp"

#include <span>

namespace bench {

/// The square of the complex plane that the picture shows.
inline constexpr float plane_left = -2, plane_top = -1.25f, plane_side = 2.5f;

/// How many steps the orbit of `re + im i` stays within radius 2, at most `limit`.
BENCH_HOST_DEVICE inline int escape_time(float re, float im, int limit) {
  float x = 0, y = 0;
  int steps = 0;
  while (steps < limit && x * x + y * y <= 4) {
    const float next_x = x * x - y * y + re;
    y = 2 * x * y + im;
    x = next_x;
    ++steps;
  }
  return steps;
}

namespace with_kcc {
/// The escape times of `side` x `side` points.
void mandelbrot(int side, int limit, std::span<int> steps);
} // namespace with_kcc

} // namespace bench
