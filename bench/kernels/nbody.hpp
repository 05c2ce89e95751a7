#pragma once

#include "host_device.hpp"

#include <cmath>
#include <span>

namespace bench {

inline constexpr unsigned nbody_block = 256;
/// Added to each squared distance, so that a body's pull on itself is zero.
inline constexpr float softening = 0.01f;

struct alignas(16) body {
  float x, y, z, mass;
};

struct acceleration {
  float x, y, z;
};

/// Adds the pull of `other` on `self` to `sum`.
BENCH_HOST_DEVICE inline acceleration add_pull(acceleration sum, body self, body other) {
  const float dx = other.x - self.x, dy = other.y - self.y, dz = other.z - self.z;
  const float inverse = 1 / std::sqrt(dx * dx + dy * dy + dz * dz + softening);
  const float scale = other.mass * inverse * inverse * inverse;
  return {sum.x + dx * scale, sum.y + dy * scale, sum.z + dz * scale};
}

namespace with_kcc {
/// All pairs. The number of bodies is a multiple of the block.
void nbody(std::span<const body> bodies, std::span<acceleration> accelerations);
} // namespace with_kcc

} // namespace bench
