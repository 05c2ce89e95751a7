// A finite-volume step of the shallow water equations in double, with HLL fluxes at four faces.
#ifdef ISPC
// clang-format off
struct water { double depth, along, across; };

static inline water hll(water a, water b) {
  const uniform double gravity = 9.81d;
  const double ua = a.along / a.depth, ub = b.along / b.depth;
  const double ca = sqrt(gravity * a.depth), cb = sqrt(gravity * b.depth);
  const double slow = min(ua - ca, ub - cb), fast = max(ua + ca, ub + cb);
  const water fa = {a.along, a.along * ua + gravity / 2 * a.depth * a.depth, a.across * ua};
  const water fb = {b.along, b.along * ub + gravity / 2 * b.depth * b.depth, b.across * ub};
  const double both = slow * fast, scale = 1 / (fast - slow);
  water flux = {(fast * fa.depth - slow * fb.depth + both * (b.depth - a.depth)) * scale,
                (fast * fa.along - slow * fb.along + both * (b.along - a.along)) * scale,
                (fast * fa.across - slow * fb.across + both * (b.across - a.across)) * scale};
  if (slow >= 0) flux = fa;
  else if (fast <= 0) flux = fb;
  return flux;
}

static inline water cell(const uniform double depth[], const uniform double along[],
                         const uniform double across[], int i) {
  const water found = {depth[i], along[i], across[i]};
  return found;
}

export void kernel(uniform int first, uniform int end, uniform int height, uniform int width,
                   uniform double ratio, const uniform double h[], uniform double next[]) {
  const uniform int pitch = width + 2, plane = height * width;
  const uniform double *uniform hu = h + (height + 2) * pitch;
  const uniform double *uniform hv = hu + (height + 2) * pitch;
  for (uniform int y = first; y < end; ++y)
    foreach (x = 0 ... width) {
      const int i = (y + 1) * pitch + x + 1, o = y * width + x;
      const water west = hll(cell(h, hu, hv, i - 1), cell(h, hu, hv, i));
      const water east = hll(cell(h, hu, hv, i), cell(h, hu, hv, i + 1));
      const water south = hll(cell(h, hv, hu, i - pitch), cell(h, hv, hu, i));
      const water north = hll(cell(h, hv, hu, i), cell(h, hv, hu, i + pitch));
      next[o] = h[i] - ratio * (east.depth - west.depth + north.depth - south.depth);
      next[plane + o] = hu[i] - ratio * (east.along - west.along + north.across - south.across);
      next[2 * plane + o] = hv[i] - ratio * (east.across - west.across + north.along - south.along);
    }
}
// clang-format on
#else
#include "../wide.hpp"

namespace {

constexpr double gravity = 9.81;

/// A depth, with the momenta along and across a face's normal, or the fluxes of those.
struct water {
  double depth, along, across;
};

water hll(water a, water b) {
  const double ua = a.along / a.depth, ub = b.along / b.depth;
  const double ca = std::sqrt(gravity * a.depth), cb = std::sqrt(gravity * b.depth);
  const double slow = std::min(ua - ca, ub - cb), fast = std::max(ua + ca, ub + cb);
  const water fa{a.along, a.along * ua + gravity / 2 * a.depth * a.depth, a.across * ua};
  const water fb{b.along, b.along * ub + gravity / 2 * b.depth * b.depth, b.across * ub};
  if (slow >= 0)
    return fa;
  if (fast <= 0)
    return fb;
  const double both = slow * fast, scale = 1 / (fast - slow);
  return {(fast * fa.depth - slow * fb.depth + both * (b.depth - a.depth)) * scale,
          (fast * fa.along - slow * fb.along + both * (b.along - a.along)) * scale,
          (fast * fa.across - slow * fb.across + both * (b.across - a.across)) * scale};
}

/// `now` has a halo of one cell, and `ratio` is the time step over a cell's side.
[[kernel]] void advance(double ratio, kcc::view<const double, 3> now, kcc::view<double, 3> next) {
  const auto h = now[0], hu = now[1], hv = now[2];
  const auto along_x = [=](int i, int j) { return water{h(i, j), hu(i, j), hv(i, j)}; };
  const auto along_y = [=](int i, int j) { return water{h(i, j), hv(i, j), hu(i, j)}; };
  const int height = next.extent(1), width = next.extent(2);
  EACH2(y, x, height, width) {
    const int i = y + 1, j = x + 1;
    const water west = hll(along_x(i, j - 1), along_x(i, j));
    const water east = hll(along_x(i, j), along_x(i, j + 1));
    const water south = hll(along_y(i - 1, j), along_y(i, j));
    const water north = hll(along_y(i, j), along_y(i + 1, j));
    next(0, y, x) = h(i, j) - ratio * (east.depth - west.depth + north.depth - south.depth);
    next(1, y, x) = hu(i, j) - ratio * (east.along - west.along + north.across - south.across);
    next(2, y, x) = hv(i, j) - ratio * (east.across - west.across + north.along - south.along);
  }
}

const bool entered = enter("shallow_water", [](workspace &memory) -> job {
  const int height = memory.scaled(128), width = 400;
  const double ratio = 0.02;
  const std::size_t plane = (height + 2) * (width + 2);
  const auto now = memory.input(3 * plane, [=](std::size_t i) -> double {
    return i < plane ? bench::random_between(0.5f, 2, 1, i) : bench::random_between(-4, 4, 2, i);
  });
  const auto next = memory.result<double>(3 * height * width, 1e-14);
  return {[=] {
            advance(ratio, kcc::view(now, {3, height + 2, width + 2}),
                    kcc::view(next, {3, height, width}));
          },
          in_parts(height, height, width, ratio, now, next)};
});

} // namespace
#endif
