// One pass of a merge sort: joins each two neighbouring sorted runs of 32 keys.
#ifdef ISPC
// clang-format off
export void kernel(uniform int first, uniform int end, uniform int run, const uniform int keys[],
                   uniform int merged[]) {
  foreach (pair = first ... end) {
    const int start = 2 * run * pair;
    const int middle = start + run, stop = start + 2 * run;
    int left = start, right = middle;
    for (uniform int k = 0; k < 2 * run; ++k) {
      const int a = keys[left], b = keys[min(right, stop - 1)];
      const bool from_left = and(left < middle, or(right == stop, a <= b));
      merged[start + k] = select(from_left, a, b);
      left += select(from_left, 1, 0);
      right += select(from_left, 0, 1);
    }
  }
}
// clang-format on
#else
#include "../wide.hpp"

namespace {

[[kernel]] void merge_runs(int pairs, int run, std::span<const int> keys, std::span<int> merged) {
  EACH(pair, pairs) {
    const int start = 2 * run * pair, middle = start + run, stop = middle + run;
    int left = start, right = middle;
    for (int k = start; k < stop; ++k) {
      if (left < middle && (right == stop || keys[left] <= keys[right]))
        merged[k] = keys[left++];
      else
        merged[k] = keys[right++];
    }
  }
}

const bool entered = enter("merge_runs", [](workspace &memory) -> job {
  const int pairs = memory.scaled(6144), run = 32;
  const auto gaps = memory.random<int>(pairs * 2 * run, 0, 1000);
  const auto keys = memory.input(gaps.size(), [=](std::size_t i) {
    int key = 0;
    for (std::size_t k = i - i % run; k <= i; ++k)
      key += gaps[k];
    return key;
  });
  const auto merged = memory.result<int>(keys.size());
  return {[=] { merge_runs(pairs, run, keys, merged); }, in_parts(pairs, run, keys, merged)};
});

} // namespace
#endif
