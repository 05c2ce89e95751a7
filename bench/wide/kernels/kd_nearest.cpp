// The nearest of 4,095 points to each query, by a search of a k-d tree with a local stack.
#ifdef ISPC
// clang-format off
struct point { float at[3]; };

export void kernel(uniform int first, uniform int end, uniform int nodes,
                   const uniform point tree[], const uniform point queries[],
                   uniform int nearest[]) {
  foreach (i = first ... end) {
    const float x = queries[i].at[0], y = queries[i].at[1], z = queries[i].at[2];
    int nodes_left[16], axes_left[16];
    float bounds[16];
    nodes_left[0] = 0; axes_left[0] = 0; bounds[0] = 0;
    int waiting = 1, best = -1;
    float least = floatbits(0x7f800000);
    while (waiting > 0) {
      --waiting;
      if (bounds[waiting] >= least) continue;
      int node = nodes_left[waiting], axis = axes_left[waiting];
      while (node < nodes) {
        const float dx = x - tree[node].at[0], dy = y - tree[node].at[1], dz = z - tree[node].at[2];
        const float squared = dx * dx + dy * dy + dz * dz;
        if (squared < least) { least = squared; best = node; }
        const float gap = axis == 0 ? dx : axis == 1 ? dy : dz;
        const int far = 2 * node + (gap < 0 ? 2 : 1);
        node = 2 * node + (gap < 0 ? 1 : 2);
        axis = axis == 2 ? 0 : axis + 1;
        if (far < nodes) {
          nodes_left[waiting] = far; axes_left[waiting] = axis; bounds[waiting] = gap * gap;
          ++waiting;
        }
      }
    }
    nearest[i] = best;
  }
}
// clang-format on
#else
#include "../wide.hpp"

#include <array>
#include <limits>
#include <vector>

namespace {

using point = std::array<float, 3>;

/// A subtree still to search. No point in it has a squared distance below `bound`.
struct branch {
  int node, axis;
  float bound;
};

/// The children of node n are 2n + 1 and 2n + 2.
[[kernel]] void search(std::span<const point> tree, std::span<const point> queries,
                       std::span<int> nearest) {
  const int nodes = tree.size();
  EACH(i, queries.size()) {
    const point query = queries[i];
    branch stack[16];
    stack[0] = {0, 0, 0};
    int waiting = 1, best = -1;
    float least = std::numeric_limits<float>::infinity();
    while (waiting > 0) {
      auto [node, axis, bound] = stack[--waiting];
      if (bound >= least)
        continue;
      while (node < nodes) {
        const point &p = tree[node];
        const float dx = query[0] - p[0], dy = query[1] - p[1], dz = query[2] - p[2];
        const float squared = dx * dx + dy * dy + dz * dz;
        if (squared < least) {
          least = squared;
          best = node;
        }
        const float gap = query[axis] - p[axis];
        const int far = 2 * node + (gap < 0 ? 2 : 1);
        node = 2 * node + (gap < 0 ? 1 : 2);
        axis = axis == 2 ? 0 : axis + 1;
        if (far < nodes)
          stack[waiting++] = {far, axis, gap * gap};
      }
    }
    nearest[i] = best;
  }
}

point random_point(unsigned seed, std::size_t i) {
  return {bench::random_between(0, 1, seed, 3 * i), bench::random_between(0, 1, seed, 3 * i + 1),
          bench::random_between(0, 1, seed, 3 * i + 2)};
}

/// The number of points must be one less than a power of two.
void build(std::span<point> points, int node, int axis, std::span<point> tree) {
  if (points.empty())
    return;
  const std::size_t half = points.size() / 2;
  std::ranges::nth_element(points, points.begin() + half, {},
                           [=](const point &p) { return p[axis]; });
  tree[node] = points[half];
  build(points.first(half), 2 * node + 1, (axis + 1) % 3, tree);
  build(points.last(half), 2 * node + 2, (axis + 1) % 3, tree);
}

const bool entered = enter("kd_nearest", [](workspace &memory) -> job {
  const int count = memory.scaled(4000), nodes = 4095;
  std::vector<point> points(nodes), ordered(nodes);
  for (int i = 0; i < nodes; ++i)
    points[i] = random_point(1, i);
  build(points, 0, 0, ordered);
  const auto tree = memory.input(nodes, [&](std::size_t i) { return ordered[i]; });
  const auto queries = memory.input(count, [](std::size_t i) { return random_point(2, i); });
  const auto nearest = memory.result<int>(count, 0, 1e-5);
  return {[=] { search(tree, queries, nearest); }, in_parts(count, nodes, tree, queries, nearest)};
});

} // namespace
#endif
