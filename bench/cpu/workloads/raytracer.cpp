#include "bench/kernels/raytracer.hpp"
#include "bench/cpu/simd.hpp"
#include "bench/cpu/workloads.hpp"

namespace bench {
namespace {

/// trace() for a packet of neighbouring rays, masked by hand.
template <int Width> struct packet {
  using real = floats<Width>;
  using mask = ints<Width>;

  struct points {
    real x, y, z;

    friend points operator+(points a, points b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
    friend points operator-(points a, points b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
    friend points operator*(points a, real s) { return {a.x * s, a.y * s, a.z * s}; }
    friend real dot(points a, points b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
    friend points unit(points a) { return a * (1 / __builtin_elementwise_sqrt(dot(a, a))); }
  };

  static points spread(point a) { return {real(a.x), real(a.y), real(a.z)}; }

  /// Calls `on_hit(index, lanes, distance)` for the spheres that some active ray may hit.
  template <class OnHit>
  static void cast(std::span<const sphere> scene, points origin, points direction, mask active,
                   OnHit on_hit) {
    for (int k = 0; k < std::ssize(scene); ++k) {
      const points offset = spread(scene[k].centre) - origin;
      const real along = dot(offset, direction);
      const real inside = along * along - dot(offset, offset) + scene[k].radius * scene[k].radius;
      const mask crosses = active & (inside > 0);
      if (!any(crosses))
        continue;
      const real distance = along - __builtin_elementwise_sqrt(inside);
      on_hit(k, crosses & (distance > nearest_hit), distance);
    }
  }

  static real trace(std::span<const sphere> scene, points direction) {
    const points sun = spread(towards_light());
    points origin{};
    real light = 0, weight = 1;
    mask active = -1;
    for (int bounce = 0; bounce < ray_bounces && any(active); ++bounce) {
      real nearest = no_hit, albedo = 0, mirror = 0;
      points centre{};
      cast(scene, origin, direction, active, [&](int k, mask hits, real distance) {
        const mask nearer = hits & (distance < nearest);
        const points ball = spread(scene[k].centre);
        nearest = nearer ? distance : nearest;
        albedo = nearer ? real(scene[k].albedo) : albedo;
        mirror = nearer ? real(scene[k].mirror) : mirror;
        centre = {nearer ? ball.x : centre.x, nearer ? ball.y : centre.y,
                  nearer ? ball.z : centre.z};
      });
      const mask missed = active & (nearest == no_hit);
      light = missed ? light + weight * (0.6f + 0.4f * direction.y) : light;
      active &= ~missed;
      if (!any(active))
        break;

      origin = origin + direction * nearest;
      const points normal = unit(origin - centre);
      const real facing = dot(normal, sun);
      mask lit = active & (facing > 0);
      if (any(lit))
        cast(scene, origin, sun, lit, [&](int, mask hits, real) { lit &= ~hits; });
      const real shade = ambient_light + (lit ? facing : real(0));
      light = active ? light + weight * (1 - mirror) * albedo * shade : light;
      weight *= mirror;
      active &= weight != 0;
      direction = direction - normal * (2 * dot(direction, normal));
    }
    return light;
  }

  static void render(std::span<const sphere> scene, int side, float *image) {
    const float pitch = 1.0f / side;
#pragma omp parallel for schedule(dynamic) firstprivate(scene, side, image, pitch)
    for (int row = 0; row < side; ++row)
      for (int column = 0; column < side; column += Width) {
        const points towards{pitch * count_from<Width>(column) - 0.5f, real(0.5f - pitch * row),
                             real(1)};
        store(image + row * side + column, trace(scene, unit(towards)));
      }
  }
};

/// A floor, and a lattice of small spheres on it.
array<sphere> make_scene() {
  constexpr int per_row = 5;
  array<sphere> scene{{{0, -32, 6}, 30, 0.8f, 0.2f}};
  for (int k = 0; k < per_row * per_row; ++k) {
    const int across = k % per_row, back = k / per_row;
    const float radius = random_between(0.35f, 0.65f, 1, k);
    scene.push_back({{1.4f * (across - 2), radius - 2 + 0.8f * back, 5 + 1.2f * back},
                     radius,
                     random_between(0.3f, 1, 2, k),
                     k % 3 == 0 ? 0 : 0.6f});
  }
  return scene;
}

} // namespace

result workloads::raytracer(contest &race) {
  const std::size_t side = race.scaled(608, 2, 2 * lanes), size = side * side;
  const array<sphere> scene = make_scene();
  const int count = std::ssize(scene);
  const array<float> expected = tabulate(size, [&](std::size_t i) {
    return trace(scene.data(), count, camera_ray(side, i / side, i % side));
  });
  array<float> image(size);

  race.add_kcc([&] { with_kcc::raytracer(scene, side, image); });
  race.add_openmp("1 masked vector", [&] { packet<lanes>::render(scene, side, image.data()); });
  race.add_openmp("2 masked vectors",
                  [&] { packet<2 * lanes>::render(scene, side, image.data()); });
  race.add_opencl(
      {"raytracer",
       {scene, count, image},
       {side, side},
       {},
       {{"BOUNCES", ray_bounces}, {"NEAREST_HIT", nearest_hit}, {"AMBIENT", ambient_light}}});
  return race.run(squared(side), size, writes(image, expected, {.error = 2e-3, .outliers = 0.005}));
}

} // namespace bench
