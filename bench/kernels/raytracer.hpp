// Grey, partly mirroring spheres under one distant light, with shadows.
#pragma once

#include "host_device.hpp"

#include <cmath>
#include <span>

namespace bench {

struct point {
  float x, y, z;
};

BENCH_HOST_DEVICE inline point operator+(point a, point b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}
BENCH_HOST_DEVICE inline point operator-(point a, point b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}
BENCH_HOST_DEVICE inline point operator*(point a, float s) { return {a.x * s, a.y * s, a.z * s}; }
BENCH_HOST_DEVICE inline float dot(point a, point b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
BENCH_HOST_DEVICE inline point unit(point a) { return a * (1 / std::sqrt(dot(a, a))); }

struct sphere {
  point centre;
  float radius, albedo, mirror;
};

inline constexpr int ray_bounces = 4;
/// Nearer hits are the surface that the ray has just left.
inline constexpr float nearest_hit = 0.01f;
inline constexpr float no_hit = 1e30f;
inline constexpr float ambient_light = 0.1f;

BENCH_HOST_DEVICE inline point towards_light() { return {0.48f, 0.8f, -0.36f}; }
BENCH_HOST_DEVICE inline float sky_light(point direction) { return 0.6f + 0.4f * direction.y; }

/// The camera is at the origin and looks along z.
BENCH_HOST_DEVICE inline point camera_ray(int side, int row, int column) {
  const float pitch = 1 / static_cast<float>(side);
  return unit(
      {pitch * static_cast<float>(column) - 0.5f, 0.5f - pitch * static_cast<float>(row), 1});
}

BENCH_HOST_DEVICE inline float distance_to(const sphere &ball, point origin, point direction) {
  const point offset = ball.centre - origin;
  const float along = dot(offset, direction);
  const float inside = along * along - dot(offset, offset) + ball.radius * ball.radius;
  if (inside <= 0)
    return no_hit;
  const float distance = along - std::sqrt(inside);
  return distance > nearest_hit ? distance : no_hit;
}

BENCH_HOST_DEVICE inline bool in_shadow(const sphere *scene, int count, point place) {
  for (int k = 0; k < count; ++k)
    if (distance_to(scene[k], place, towards_light()) < no_hit)
      return true;
  return false;
}

/// The light that reaches the camera from `direction`.
BENCH_HOST_DEVICE inline float trace(const sphere *scene, int count, point direction) {
  point origin{};
  float light = 0, weight = 1;
  for (int bounce = 0; bounce < ray_bounces; ++bounce) {
    float nearest = no_hit;
    int hit = -1;
    for (int k = 0; k < count; ++k) {
      const float distance = distance_to(scene[k], origin, direction);
      if (distance < nearest) {
        nearest = distance;
        hit = k;
      }
    }
    if (hit < 0)
      return light + weight * sky_light(direction);
    const sphere &ball = scene[hit];
    origin = origin + direction * nearest;
    const point normal = unit(origin - ball.centre);
    float facing = dot(normal, towards_light());
    if (facing <= 0 || in_shadow(scene, count, origin))
      facing = 0;
    light += weight * (1 - ball.mirror) * ball.albedo * (ambient_light + facing);
    weight *= ball.mirror;
    if (weight == 0)
      break;
    direction = direction - normal * (2 * dot(direction, normal));
  }
  return light;
}

namespace with_kcc {
/// Renders `side` x `side` pixels.
void raytracer(std::span<const sphere> scene, int side, std::span<float> image);
} // namespace with_kcc

} // namespace bench
