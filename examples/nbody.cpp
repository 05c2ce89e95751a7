// Gravity between all pairs of bodies, which each block reads through shared memory.
//
//   kcc run nbody.cpp

#include <kcc/kcc.hpp>

#include <cmath>
#include <cstdlib>
#include <iostream>
#include <random>
#include <vector>

constexpr unsigned block = 64;
constexpr float time_step = 0.01f, softening = 0.01f;

struct body {
  float position[3], velocity[3], mass;
};

void pull(body &self, const body &other) {
  float offset[3], squared = softening;
  for (int axis = 0; axis < 3; ++axis) {
    offset[axis] = other.position[axis] - self.position[axis];
    squared += offset[axis] * offset[axis];
  }
  const float scale = time_step * other.mass / (squared * std::sqrt(squared));
  for (int axis = 0; axis < 3; ++axis)
    self.velocity[axis] += scale * offset[axis];
}

body moved(body self) {
  for (int axis = 0; axis < 3; ++axis)
    self.position[axis] += time_step * self.velocity[axis];
  return self;
}

[[kernel]] void advance(std::span<const body> before, std::span<body> after) {
  kcc::fixed_block<block>();
  [[shared]] body tile[block];
  // Past the end there are bodies with no mass, so that every thread helps to load the tiles.
  const auto load = [&](std::size_t i) { return i < before.size() ? before[i] : body{}; };
  body self = load(kcc::global_idx());
  for (std::size_t first = 0; first < before.size(); first += block) {
    tile[kcc::thread_idx().x] = load(first + kcc::thread_idx().x);
    kcc::sync_block();
    for (const body &other : tile)
      pull(self, other);
    kcc::sync_block();
  }
  if (kcc::global_idx() < after.size())
    after[kcc::global_idx()] = moved(self);
}

std::vector<body> advanced_on_host(const std::vector<body> &before) {
  std::vector<body> after;
  for (body self : before) {
    for (const body &other : before)
      pull(self, other);
    after.push_back(moved(self));
  }
  return after;
}

int main() {
  constexpr unsigned count = 300, steps = 4;
  std::minstd_rand engine; // NOLINT(bugprone-random-generator-seed): each run checks the same data.
  std::uniform_real_distribution<float> random(-1, 1);
  std::vector<body> expected(count);
  for (body &self : expected)
    self = {{random(engine), random(engine), random(engine)}, {}, (2 + random(engine)) / count};

  kcc::buffer<body> before(expected), after(count);
  for (unsigned step = 0; step < steps; ++step) {
    kcc::launch({.grid = (count + block - 1) / block, .block = block}, advance, before, after);
    std::swap(before, after);
    expected = advanced_on_host(expected);
  }

  const std::vector<body> results = before.to_vector();
  const auto near = [](float a, float b) { return std::abs(a - b) < 1e-5f; };
  int wrong = 0;
  for (unsigned i = 0; i < count; ++i)
    for (int axis = 0; axis < 3; ++axis)
      wrong += !near(results[i].position[axis], expected[i].position[axis]) ||
               !near(results[i].velocity[axis], expected[i].velocity[axis]);
  std::cout << wrong << " of " << 3 * count << " coordinates differ from the host's\n";
  return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
