// The Jaccard similarity of pairs of sorted sets of 9 to 55 numbers, by a walk along both.
#ifdef ISPC
// clang-format off
struct candidate { int left, right; };

export void kernel(uniform int first, uniform int end, const uniform int starts[],
                   const uniform int members[], const uniform candidate pairs[],
                   uniform float similarity[]) {
  foreach (p = first ... end) {
    const int left = pairs[p].left, right = pairs[p].right;
    int i = starts[left], j = starts[right], common = 0;
    const int i_end = starts[left + 1], j_end = starts[right + 1];
    const int total = i_end - i + j_end - j;
    while (i < i_end && j < j_end) {
      const int a = members[i], b = members[j];
      if (a == b) ++common;
      if (a <= b) ++i;
      if (b <= a) ++j;
    }
    similarity[p] = (float)common / (total - common);
  }
}
// clang-format on
#else
#include "../wide.hpp"

namespace {

struct candidate {
  int left, right;
};

int count_common(std::span<const int> left, std::span<const int> right) {
  int common = 0;
  for (std::size_t i = 0, j = 0; i < left.size() && j < right.size();) {
    const int a = left[i], b = right[j];
    common += a == b;
    i += a <= b;
    j += b <= a;
  }
  return common;
}

[[kernel]] void compare_sets(std::span<const int> starts, std::span<const int> members,
                             std::span<const candidate> pairs, std::span<float> similarity) {
  EACH(p, pairs.size()) {
    const auto set = [&](int k) { return members.subspan(starts[k], starts[k + 1] - starts[k]); };
    const auto left = set(pairs[p].left), right = set(pairs[p].right);
    const int common = count_common(left, right);
    similarity[p] = static_cast<float>(common) / (left.size() + right.size() - common);
  }
}

int random_below(int limit, unsigned seed, std::size_t i) {
  return static_cast<int>(bench::random_between(0, limit, seed, i));
}

const bool entered = enter("set_similarity", [](workspace &memory) -> job {
  const int count = memory.scaled(12'000), sets = 2048;
  const auto starts = memory.input(sets + 1, [](std::size_t k) {
    return k == 0 ? 0 : static_cast<int>(32 * k) + random_below(24, 1, k);
  });
  const auto members = memory.input(starts.back(), [=](std::size_t i) {
    const auto after = std::ranges::upper_bound(starts, static_cast<int>(i));
    const int place = i - after[-1], gap = 160 / (after[0] - after[-1]);
    return place * gap + random_below(gap, 2, i);
  });
  const auto pairs = memory.input(count, [](std::size_t i) {
    return candidate{random_below(sets, 3, i), random_below(sets, 4, i)};
  });
  const auto similarity = memory.result(count, 1e-7);
  return {[=] { compare_sets(starts, members, pairs, similarity); },
          in_parts(count, starts, members, pairs, similarity)};
});

} // namespace
#endif
