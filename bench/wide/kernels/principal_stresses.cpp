// The greatest and least eigenvalues of symmetric 3 by 3 tensors, by sweeps of Jacobi rotations.
#ifdef ISPC
// clang-format off
struct tensor { float xx, yy, zz, xy, xz, yz; };

static inline void annul(float a[3][3], uniform int p, uniform int q) {
  if (abs(a[p][q]) < 1e-9f) return;
  const uniform int r = 3 - p - q;
  const float theta = (a[q][q] - a[p][p]) / (2 * a[p][q]);
  const float t = (theta < 0 ? -1.f : 1.f) / (abs(theta) + sqrt(theta * theta + 1));
  const float c = 1 / sqrt(t * t + 1);
  const float s = t * c, rp = a[r][p], rq = a[r][q];
  a[p][p] -= t * a[p][q];
  a[q][q] += t * a[p][q];
  a[p][q] = a[q][p] = 0;
  a[r][p] = a[p][r] = c * rp - s * rq;
  a[r][q] = a[q][r] = s * rp + c * rq;
}

export void kernel(uniform int first, uniform int end, const uniform tensor stresses[],
                   uniform float greatest[], uniform float least[]) {
  foreach (i = first ... end) {
    const tensor s = stresses[i];
    float a[3][3] = {{s.xx, s.xy, s.xz}, {s.xy, s.yy, s.yz}, {s.xz, s.yz, s.zz}};
    for (uniform int sweep = 0; sweep < 4; ++sweep) {
      annul(a, 0, 1);
      annul(a, 0, 2);
      annul(a, 1, 2);
    }
    greatest[i] = max(a[0][0], max(a[1][1], a[2][2]));
    least[i] = min(a[0][0], min(a[1][1], a[2][2]));
  }
}
// clang-format on
#else
#include "../wide.hpp"

namespace {

struct tensor {
  float xx, yy, zz, xy, xz, yz;
};

/// Rotates axes `p` and `q` so that `a[p][q]` becomes zero.
void annul(float (&a)[3][3], int p, int q) {
  if (std::abs(a[p][q]) < 1e-9f)
    return;
  const int r = 3 - p - q;
  const float theta = (a[q][q] - a[p][p]) / (2 * a[p][q]);
  const float t = (theta < 0 ? -1.f : 1.f) / (std::abs(theta) + std::sqrt(theta * theta + 1));
  const float c = 1 / std::sqrt(t * t + 1), s = t * c, rp = a[r][p], rq = a[r][q];
  a[p][p] -= t * a[p][q];
  a[q][q] += t * a[p][q];
  a[p][q] = a[q][p] = 0;
  a[r][p] = a[p][r] = c * rp - s * rq;
  a[r][q] = a[q][r] = s * rp + c * rq;
}

[[kernel]] void principal_stresses(std::span<const tensor> stresses, std::span<float> greatest,
                                   std::span<float> least) {
  EACH(i, stresses.size()) {
    const tensor &s = stresses[i];
    float a[3][3] = {{s.xx, s.xy, s.xz}, {s.xy, s.yy, s.yz}, {s.xz, s.yz, s.zz}};
    for (int sweep = 0; sweep < 4; ++sweep) {
      annul(a, 0, 1);
      annul(a, 0, 2);
      annul(a, 1, 2);
    }
    greatest[i] = std::max({a[0][0], a[1][1], a[2][2]});
    least[i] = std::min({a[0][0], a[1][1], a[2][2]});
  }
}

const bool entered = enter("principal_stresses", [](workspace &memory) -> job {
  const int count = memory.scaled(1 << 15);
  const auto draws = memory.random(6 * count, -1, 1);
  const auto stresses = memory.input(count, [=](std::size_t i) {
    const auto u = draws.subspan(6 * i, 6);
    return tensor{u[0], u[1], u[2], u[3], u[4], u[5]};
  });
  const auto greatest = memory.result(count, 1e-6), least = memory.result(count, 1e-6);
  return {[=] { principal_stresses(stresses, greatest, least); },
          in_parts(count, stresses, greatest, least)};
});

} // namespace
#endif
