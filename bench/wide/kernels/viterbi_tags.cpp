// The likeliest tags of sentences of 8 to 40 words, by Viterbi's recursion and a walk back.
#ifdef ISPC
// clang-format off
#define TAGS 9
#define LONGEST 40

export void kernel(uniform int first, uniform int end, const uniform int lengths[],
                   const uniform float transition[], const uniform float emission[],
                   uniform int path[]) {
  foreach (s = first ... end) {
    const int length = lengths[s], start = s * LONGEST;
    float score[TAGS], next[TAGS];
    int came_from[LONGEST][TAGS];
    for (uniform int k = 0; k < TAGS; ++k) score[k] = emission[start * TAGS + k];
    for (uniform int word = 1; word < length; ++word) {
      for (uniform int to = 0; to < TAGS; ++to) {
        float best = score[0] + transition[to];
        int where = 0;
        for (uniform int from = 1; from < TAGS; ++from) {
          const float candidate = score[from] + transition[from * TAGS + to];
          if (candidate > best) { best = candidate; where = from; }
        }
        next[to] = best + emission[(start + word) * TAGS + to];
        came_from[word][to] = where;
      }
      for (uniform int k = 0; k < TAGS; ++k) score[k] = next[k];
    }
    float best = score[0];
    int tag = 0;
    for (uniform int k = 1; k < TAGS; ++k)
      if (score[k] > best) { best = score[k]; tag = k; }
    for (uniform int word = LONGEST - 1; word >= 0; --word) {
      path[start + word] = word < length ? tag : -1;
      if (word > 0 && word < length) tag = came_from[word][tag];
    }
  }
}
// clang-format on
#else
#include "../wide.hpp"

#include <array>

namespace {

constexpr int tags = 9, longest = 40;

[[kernel]] void decode(std::span<const int> lengths, kcc::view<const float, 2> transition,
                       kcc::view<const float, 3> emission, kcc::view<int, 2> path) {
  EACH(s, lengths.size()) {
    const int length = lengths[s];
    std::array<float, tags> score, next;
    std::uint8_t came_from[longest][tags];
    for (int k = 0; k < tags; ++k)
      score[k] = emission(s, 0, k);
    for (int word = 1; word < length; ++word) {
      for (int to = 0; to < tags; ++to) {
        float best = score[0] + transition(0, to);
        int where = 0;
        for (int from = 1; from < tags; ++from)
          if (const float candidate = score[from] + transition(from, to); candidate > best)
            best = candidate, where = from;
        next[to] = best + emission(s, word, to);
        came_from[word][to] = where;
      }
      score = next;
    }
    int tag = std::max_element(score.begin(), score.end()) - score.begin();
    for (int word = longest - 1; word >= 0; --word) {
      path(s, word) = word < length ? tag : -1;
      if (word > 0 && word < length)
        tag = came_from[word][tag];
    }
  }
}

const bool entered = enter("viterbi_tags", [](workspace &memory) -> job {
  const int count = memory.scaled(2000);
  const auto lengths = memory.random<int>(count, 8, longest + 1);
  const auto transition = memory.random(tags * tags, -3, 0);
  const auto emission = memory.random(count * longest * tags, -4, 4);
  const auto path = memory.result<int>(count * longest);
  return {[=] {
            decode(lengths, kcc::view(transition, {tags, tags}),
                   kcc::view(emission, {count, longest, tags}), kcc::view(path, {count, longest}));
          },
          in_parts(count, lengths, transition, emission, path)};
});

} // namespace
#endif
