// Particle-mesh Ewald's last step: each atom's force from 4 by 4 by 4 points, by cubic B-splines.
#ifdef ISPC
// clang-format off
struct atom { float x, y, z, charge; };
struct spline { int point[4]; float weight[4], slope[4]; };

static inline spline spline_at(float position, uniform int side) {
  const int cell = (int)position;
  const float t = position - cell;
  const float u = 1 - t;
  spline s = {{0, 0, 0, 0},
              {u * u * u / 6, (4 + t * t * (3 * t - 6)) / 6, (4 + u * u * (3 * u - 6)) / 6,
               t * t * t / 6},
              {-u * u / 2, t * (1.5f * t - 2), u * (2 - 1.5f * u), t * t / 2}};
  for (uniform int k = 0; k < 4; ++k) s.point[k] = cell + k < side ? cell + k : cell + k - side;
  return s;
}

export void kernel(uniform int first, uniform int end, uniform int side, const uniform atom atoms[],
                   const uniform float potential[], uniform float force[]) {
  foreach (n = first ... end) {
    atom a = atoms[n];
    spline x = spline_at(a.x, side), y = spline_at(a.y, side), z = spline_at(a.z, side);
    float dx = 0, dy = 0, dz = 0;
    for (uniform int i = 0; i < 4; ++i)
      for (uniform int j = 0; j < 4; ++j) {
        const int line = (x.point[i] * side + y.point[j]) * side;
        for (uniform int k = 0; k < 4; ++k) {
          const float value = potential[line + z.point[k]];
          dx += x.slope[i] * y.weight[j] * z.weight[k] * value;
          dy += x.weight[i] * y.slope[j] * z.weight[k] * value;
          dz += x.weight[i] * y.weight[j] * z.slope[k] * value;
        }
      }
    force[3 * n] = -a.charge * dx;
    force[3 * n + 1] = -a.charge * dy;
    force[3 * n + 2] = -a.charge * dz;
  }
}
// clang-format on
#else
#include "../wide.hpp"

namespace {

struct atom {
  float x, y, z, charge;
};

struct spline {
  int point[4];
  float weight[4], slope[4];
};

spline spline_at(float position, int side) {
  const int cell = static_cast<int>(position);
  const float t = position - cell, u = 1 - t;
  spline s = {
      {},
      {u * u * u / 6, (4 + t * t * (3 * t - 6)) / 6, (4 + u * u * (3 * u - 6)) / 6, t * t * t / 6},
      {-u * u / 2, t * (1.5f * t - 2), u * (2 - 1.5f * u), t * t / 2}};
  for (int k = 0; k < 4; ++k)
    s.point[k] = cell + k < side ? cell + k : cell + k - side;
  return s;
}

[[kernel]] void interpolate(std::span<const atom> atoms, kcc::view<const float, 3> potential,
                            std::span<float> force) {
  const int side = potential.extent(0);
  EACH(n, atoms.size()) {
    const atom &a = atoms[n];
    const spline x = spline_at(a.x, side), y = spline_at(a.y, side), z = spline_at(a.z, side);
    float dx = 0, dy = 0, dz = 0;
    for (int i = 0; i < 4; ++i)
      for (int j = 0; j < 4; ++j)
        for (int k = 0; k < 4; ++k) {
          const float value = potential(x.point[i], y.point[j], z.point[k]);
          dx += x.slope[i] * y.weight[j] * z.weight[k] * value;
          dy += x.weight[i] * y.slope[j] * z.weight[k] * value;
          dz += x.weight[i] * y.weight[j] * z.slope[k] * value;
        }
    force[3 * n] = -a.charge * dx;
    force[3 * n + 1] = -a.charge * dy;
    force[3 * n + 2] = -a.charge * dz;
  }
}

const bool entered = enter("mesh_forces", [](workspace &memory) -> job {
  const int count = memory.scaled(16'000), side = 32;
  const auto atoms = memory.input(count, [](std::size_t i) {
    const auto place = [=](unsigned axis) { return bench::random_between(0, side, axis, i); };
    return atom{place(1), place(2), place(3), bench::random_between(-1, 1, 4, i)};
  });
  const auto potential = memory.random(side * side * side, -1, 1);
  const auto force = memory.result(3 * count, 1e-6);
  return {[=] { interpolate(atoms, kcc::view(potential, {side, side, side}), force); },
          in_parts(count, side, atoms, potential, force)};
});

} // namespace
#endif
