// The electric half of an FDTD step on a Yee lattice, with a byte for each cell's material.
#ifdef ISPC
// clang-format off
struct medium { float decay, gain; };

export void kernel(uniform int first, uniform int end, uniform int nz, uniform int ny,
                   uniform int nx, const uniform medium media[], const uniform uint8 material[],
                   const uniform float h[], const uniform float e[], uniform float next[]) {
  const uniform int cells = nz * ny * nx, row = nx + 1, plane = (ny + 1) * (nx + 1);
  const uniform float *uniform hx = h, *uniform hy = h + (nz + 1) * plane;
  const uniform float *uniform hz = hy + (nz + 1) * plane;
  for (uniform int z = first; z < end; ++z)
    for (uniform int y = 0; y < ny; ++y)
      foreach (x = 0 ... nx) {
        const int at = (z * ny + y) * nx + x, p = (z + 1) * plane + (y + 1) * row + x + 1;
        const int kind = material[at];
        const float decay = media[kind].decay, gain = media[kind].gain;
        const float curl[3] = {(hz[p] - hz[p - row]) - (hy[p] - hy[p - plane]),
                               (hx[p] - hx[p - plane]) - (hz[p] - hz[p - 1]),
                               (hy[p] - hy[p - 1]) - (hx[p] - hx[p - row])};
        for (uniform int axis = 0; axis < 3; ++axis)
          next[axis * cells + at] = decay * e[axis * cells + at] + gain * curl[axis];
      }
}
// clang-format on
#else
#include "../wide.hpp"

namespace {

struct medium {
  float decay, gain;
};

/// A field's first index is its component. `h` has one more cell at the start of each other axis.
[[kernel]] void yee_update(std::span<const medium> media, kcc::view<const std::uint8_t, 3> material,
                           kcc::view<const float, 4> h, kcc::view<const float, 4> e,
                           kcc::view<float, 4> next) {
  const int nz = material.extent(0), ny = material.extent(1), nx = material.extent(2);
  const auto hx = h[0], hy = h[1], hz = h[2];
  EACH3(z, y, x, nz, ny, nx) {
    const medium here = media[material(z, y, x)];
    const int k = z + 1, j = y + 1, i = x + 1;
    const float curl[] = {(hz(k, j, i) - hz(k, j - 1, i)) - (hy(k, j, i) - hy(k - 1, j, i)),
                          (hx(k, j, i) - hx(k - 1, j, i)) - (hz(k, j, i) - hz(k, j, i - 1)),
                          (hy(k, j, i) - hy(k, j, i - 1)) - (hx(k, j, i) - hx(k, j - 1, i))};
    for (int axis = 0; axis < 3; ++axis)
      next(axis, z, y, x) = here.decay * e(axis, z, y, x) + here.gain * curl[axis];
  }
}

const bool entered = enter("yee_update", [](workspace &memory) -> job {
  const int nz = memory.scaled(64), ny = 60, nx = 100, cells = nz * ny * nx;
  const auto media =
      memory.input(6, [](std::size_t i) { return medium{1 - 0.02f * i, 0.5f / (1 + i)}; });
  const auto material = memory.random<std::uint8_t>(cells, 0, 5.9f);
  const auto h = memory.random(3 * (nz + 1) * (ny + 1) * (nx + 1), -1, 1);
  const auto e = memory.random(3 * cells, -1, 1);
  const auto next = memory.result(3 * cells, 3e-7);
  return {[=] {
            yee_update(media, kcc::view(material, {nz, ny, nx}),
                       kcc::view(h, {3, nz + 1, ny + 1, nx + 1}), kcc::view(e, {3, nz, ny, nx}),
                       kcc::view(next, {3, nz, ny, nx}));
          },
          in_parts(nz, nz, ny, nx, media, material, h, e, next)};
});

} // namespace
#endif
