#pragma once

#include "host_device.hpp"

#include <span>

namespace bench {

/// One explicit step of the heat equation at one point.
BENCH_HOST_DEVICE inline float diffuse(float centre, float north, float south, float west,
                                       float east) {
  return 0.5f * centre + 0.125f * (north + south + west + east);
}

namespace with_kcc {
/// Diffuses the inside of a field, and copies its border.
void stencil(int rows, int columns, std::span<const float> in, std::span<float> out);
} // namespace with_kcc

} // namespace bench
