// Linear blend skinning: moves each vertex by a weighted sum of four bones' 3 by 4 matrices.
#ifdef ISPC
// clang-format off
struct vertex { float position[3], weights[4]; uint8 bones[4]; };

export void kernel(uniform int first, uniform int end, const uniform float<4> poses[],
                   const uniform vertex mesh[], uniform float moved[]) {
  for (uniform int i = first; i < end; ++i) {
    const uniform vertex *uniform v = mesh + i;
    uniform float<4> blend[3];
    for (uniform int row = 0; row < 3; ++row) {
      blend[row] = 0;
      for (uniform int k = 0; k < 4; ++k)
        blend[row] += v->weights[k] * poses[3 * v->bones[k] + row];
    }
    for (uniform int row = 0; row < 3; ++row)
      moved[3 * i + row] = blend[row].x * v->position[0] + blend[row].y * v->position[1] +
                           blend[row].z * v->position[2] + blend[row].w;
  }
}
// clang-format on
#else
#include "../wide.hpp"

namespace {

struct vertex {
  float position[3], weights[4];
  std::uint8_t bones[4];
};

struct alignas(16) pose {
  float matrix[3][4];
};

[[kernel]] void vertex_skinning(std::span<const pose> poses, std::span<const vertex> mesh,
                                std::span<float> moved) {
  EACH(i, mesh.size()) {
    const vertex &v = mesh[i];
    float blend[3][4] = {};
    for (int k = 0; k < 4; ++k)
      for (int row = 0; row < 3; ++row)
        for (int column = 0; column < 4; ++column)
          blend[row][column] += v.weights[k] * poses[v.bones[k]].matrix[row][column];
    for (int row = 0; row < 3; ++row)
      moved[3 * i + row] = blend[row][0] * v.position[0] + blend[row][1] * v.position[1] +
                           blend[row][2] * v.position[2] + blend[row][3];
  }
}

const bool entered = enter("vertex_skinning", [](workspace &memory) -> job {
  const int vertices = memory.scaled(128'000), bones = 64;
  const auto poses = memory.input(bones, [](std::size_t bone) {
    const float angle = 0.1f * bone, c = std::cos(angle), s = std::sin(angle);
    return pose{{{c, -s, 0, 0.2f * s}, {s, c, 0, 0.1f * angle}, {0, 0, 1, 0.3f * c}}};
  });
  const auto positions = memory.random(3 * vertices, -1, 1);
  const auto weights = memory.random(3 * vertices, 0, 0.33f);
  const auto joints = memory.random<std::uint8_t>(4 * vertices, 0, bones - 1);
  const auto mesh = memory.input(vertices, [=](std::size_t i) {
    const float *p = &positions[3 * i], *w = &weights[3 * i];
    const std::uint8_t *j = &joints[4 * i];
    return vertex{
        {p[0], p[1], p[2]}, {w[0], w[1], w[2], 1 - w[0] - w[1] - w[2]}, {j[0], j[1], j[2], j[3]}};
  });
  const auto moved = memory.result(3 * vertices, 1e-5);
  return {[=] { vertex_skinning(poses, mesh, moved); }, in_parts(vertices, poses, mesh, moved)};
});

} // namespace
#endif
