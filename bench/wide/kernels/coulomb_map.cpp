// The potential of 500 charges at each point of a plane, with tiles of atoms in shared memory.
#ifdef ISPC
// clang-format off
struct atom { float x, y, z, charge; };

export void kernel(uniform int first, uniform int end, uniform int width, uniform float spacing,
                   uniform int count, const uniform atom atoms[], uniform float potential[]) {
  for (uniform int row = first; row < end; ++row)
    foreach (column = 0 ... width) {
      const float x = column * spacing;
      const uniform float y = row * spacing;
      float sum = 0;
      for (uniform int k = 0; k < count; ++k) {
        const float dx = x - atoms[k].x;
        const uniform float dy = y - atoms[k].y, dz = atoms[k].z;
        sum += atoms[k].charge / sqrt(dx * dx + (dy * dy + dz * dz));
      }
      potential[row * width + column] = sum;
    }
}
// clang-format on
#else
#include "../wide.hpp"

namespace {

struct atom {
  float x, y, z, charge;
};

float potential_of(const atom &source, float x, float y) {
  const float dx = x - source.x, dy = y - source.y;
  return source.charge / std::sqrt(dx * dx + dy * dy + source.z * source.z);
}

#ifdef KCC_SERIAL
void coulomb_map(int height, int width, float spacing, std::span<const atom> atoms,
                 std::span<float> potential) {
  EACH2(row, column, height, width) {
    float sum = 0;
    for (const atom &source : atoms)
      sum += potential_of(source, column * spacing, row * spacing);
    potential[row * width + column] = sum;
  }
}
#else
constexpr int block_size = 128;

[[kernel]] void sum_tiles(int points, int width, float spacing, std::span<const atom> atoms,
                          std::span<float> potential) {
  [[shared]] atom tile[block_size];
  const int t = kcc::thread_idx().x, point = kcc::global_idx(), count = atoms.size();
  const int row = point / width, column = point % width;
  float sum = 0;
  for (int start = 0; start < count; start += block_size) {
    const int filled = std::min(count - start, block_size);
    if (t < filled)
      tile[t] = atoms[start + t];
    kcc::sync_block();
    for (int k = 0; k < filled; ++k)
      sum += potential_of(tile[k], column * spacing, row * spacing);
    kcc::sync_block();
  }
  if (point < points)
    potential[point] = sum;
}

void coulomb_map(int height, int width, float spacing, std::span<const atom> atoms,
                 std::span<float> potential) {
  const int points = height * width;
  kcc::launch({.grid = (points + block_size - 1) / block_size, .block = block_size}, sum_tiles,
              points, width, spacing, atoms, potential);
}
#endif

const bool entered = enter("coulomb_map", [](workspace &memory) -> job {
  const int height = memory.scaled(80), width = 80, count = 500;
  const float spacing = 0.5f;
  const auto places = memory.random(3 * count, 1, 40), charges = memory.random(count, -1, 1);
  const auto atoms = memory.input(count, [=](std::size_t k) {
    return atom{places[3 * k], places[3 * k + 1], places[3 * k + 2], charges[k]};
  });
  const auto potential = memory.result(height * width, 1e-4);
  return {[=] { coulomb_map(height, width, spacing, atoms, potential); },
          in_parts(height, width, spacing, count, atoms, potential)};
});

} // namespace
#endif
