// A recommender's embedding bags: the weighted sum of 1 to 23 rows of a table, for each bag.
#ifdef ISPC
// clang-format off
export void kernel(uniform int first, uniform int end, uniform int width,
                   const uniform int starts[], const uniform int items[],
                   const uniform float weights[], const uniform float table[],
                   uniform float pooled[]) {
  for (uniform int bag = first; bag < end; ++bag) {
    uniform float *uniform out = pooled + bag * width;
    foreach (j = 0 ... width) out[j] = 0;
    for (uniform int k = starts[bag]; k < starts[bag + 1]; ++k) {
      const uniform float *uniform row = table + items[k] * width;
      const uniform float weight = weights[k];
      foreach (j = 0 ... width) out[j] += weight * row[j];
    }
  }
}
// clang-format on
#else
#include "../wide.hpp"

namespace {

[[kernel]] void pool(std::size_t width, std::span<const int> starts, std::span<const int> items,
                     std::span<const float> weights, std::span<const float> table,
                     std::span<float> pooled) {
  EACH(bag, starts.size() - 1) {
    const auto out = pooled.subspan(bag * width, width);
    std::fill(out.begin(), out.end(), 0.f);
    for (int k = starts[bag]; k < starts[bag + 1]; ++k) {
      const auto row = table.subspan(items[k] * width, width);
      const float weight = weights[k];
      for (std::size_t j = 0; j < width; ++j)
        out[j] += weight * row[j];
    }
  }
}

const bool entered = enter("embedding_bag", [](workspace &memory) -> job {
  constexpr int usual_length = 12;
  const int bags = memory.scaled(6000), rows = 4000, width = 96;
  const auto starts = memory.input(bags + 1, [](std::size_t bag) {
    return static_cast<int>(bag) * usual_length +
           static_cast<int>(bench::random_between(0, usual_length, 1, bag));
  });
  const auto items = memory.random<int>((bags + 1) * usual_length, 0, rows);
  const auto weights = memory.random(items.size(), 0, 1);
  const auto table = memory.random(rows * width, -1, 1);
  const auto pooled = memory.result(bags * width, 2e-6);
  return {[=] { pool(width, starts, items, weights, table, pooled); },
          in_parts(bags, width, starts, items, weights, table, pooled)};
});

} // namespace
#endif
