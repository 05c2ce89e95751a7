#include "bench/kernels/nbody.hpp"
#include "bench/cpu/simd.hpp"
#include "bench/cpu/workloads.hpp"

namespace bench {
namespace {

/// Each lane is a body that the others pull on.
template <int Width>
void across_bodies(std::span<const body> bodies, std::span<acceleration> accelerations) {
#pragma omp parallel for schedule(static) firstprivate(bodies, accelerations)
  for (std::size_t first = 0; first < bodies.size(); first += Width) {
    floats<Width> x, y, z, sum_x = 0, sum_y = 0, sum_z = 0;
    for (int lane = 0; lane < Width; ++lane) {
      x[lane] = bodies[first + lane].x;
      y[lane] = bodies[first + lane].y;
      z[lane] = bodies[first + lane].z;
    }
    for (const body &other : bodies) {
      const floats<Width> dx = other.x - x, dy = other.y - y, dz = other.z - z;
      const floats<Width> inverse =
          1 / __builtin_elementwise_sqrt(dx * dx + dy * dy + dz * dz + softening);
      const floats<Width> scale = other.mass * inverse * inverse * inverse;
      sum_x += dx * scale;
      sum_y += dy * scale;
      sum_z += dz * scale;
    }
    for (int lane = 0; lane < Width; ++lane)
      accelerations[first + lane] = {sum_x[lane], sum_y[lane], sum_z[lane]};
  }
}

acceleration reference(std::span<const body> bodies, body self) {
  double x = 0, y = 0, z = 0;
#pragma omp simd reduction(+ : x, y, z)
  for (const body &other : bodies) {
    const double dx = other.x - self.x, dy = other.y - self.y, dz = other.z - self.z;
    const double squared = dx * dx + dy * dy + dz * dz + softening;
    const double scale = other.mass / (squared * std::sqrt(squared));
    x += dx * scale;
    y += dy * scale;
    z += dz * scale;
  }
  return {static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)};
}

} // namespace

result workloads::nbody(contest &race) {
  const std::size_t count = race.scaled(4864, 2, 2 * nbody_block);
  const array<body> bodies = tabulate(count, [&](std::size_t i) {
    return body{random_between(-1, 1, 1, i), random_between(-1, 1, 2, i),
                random_between(-1, 1, 3, i), random_between(0, 2.0f / count, 4, i)};
  });
  const array<acceleration> expected =
      tabulate(count, [&](std::size_t i) { return reference(bodies, bodies[i]); });
  array<acceleration> found(count);

  race.add_kcc([&] { with_kcc::nbody(bodies, found); });
  race.add_openmp("1 vector of bodies", [&] { across_bodies<lanes>(bodies, found); });
  race.add_openmp("2 vectors of bodies", [&] { across_bodies<2 * lanes>(bodies, found); });
  race.add_opencl({"nbody",
                   {bodies, found},
                   {count},
                   {nbody_block},
                   {{"BLOCK", nbody_block}, {"SOFTENING", softening}}});

  const auto is_near = [](acceleration a, acceleration b) {
    return std::fabs(a.x - b.x) + std::fabs(a.y - b.y) + std::fabs(a.z - b.z) < 1e-4;
  };
  return race.run(counted(count, "bodies"), count * count, [&](const std::function<void()> &run) {
    std::ranges::fill(found, acceleration{NAN, NAN, NAN});
    run();
    return std::ranges::equal(found, expected, is_near);
  });
}

} // namespace bench
