// Rotary position embedding: turns neighbouring pairs of each head by angles from a table.
#ifdef ISPC
// clang-format off
export void kernel(uniform int first, uniform int end, uniform int heads, uniform int pairs,
                   const uniform int positions[], const uniform float cosines[],
                   const uniform float sines[], uniform float x[], uniform float y[]) {
  for (uniform int token = first; token < end; ++token) {
    const uniform int angles = positions[token] * pairs;
    for (uniform int head = 0; head < heads; ++head)
      for (uniform int pair = 0; pair < pairs; pair += programCount) {
        const uniform int at = 2 * ((token * heads + head) * pairs + pair);
        const float c = cosines[angles + pair + programIndex];
        const float s = sines[angles + pair + programIndex];
        float even, odd;
        aos_to_soa2(x + at, &even, &odd);
        soa_to_aos2(even * c - odd * s, even * s + odd * c, y + at);
      }
  }
}
// clang-format on
#else
#include "../wide.hpp"

namespace {

[[kernel]] void rotary_embedding(std::span<const int> positions, kcc::view<const float, 2> cosines,
                                 kcc::view<const float, 2> sines, kcc::view<const float, 3> x,
                                 kcc::view<float, 3> y) {
  const int tokens = x.extent(0), heads = x.extent(1), pairs = x.extent(2) / 2;
  EACH3(token, head, pair, tokens, heads, pairs) {
    const float c = cosines(positions[token], pair), s = sines(positions[token], pair);
    const float even = x(token, head, 2 * pair), odd = x(token, head, 2 * pair + 1);
    y(token, head, 2 * pair) = even * c - odd * s;
    y(token, head, 2 * pair + 1) = even * s + odd * c;
  }
}

const bool entered = enter("rotary_embedding", [](workspace &memory) -> job {
  constexpr int heads = 16, pairs = 64, context = 1024;
  const int tokens = memory.scaled(640);
  const auto angle = [](std::size_t i) {
    const int position = i / pairs, pair = i % pairs;
    return position * std::pow(1e4f, -static_cast<float>(pair) / pairs);
  };
  const auto cosines = memory.input(context * pairs, [=](auto i) { return std::cos(angle(i)); });
  const auto sines = memory.input(context * pairs, [=](auto i) { return std::sin(angle(i)); });
  const auto positions = memory.random<int>(tokens, 0, context - 1);
  const auto x = memory.random(tokens * heads * 2 * pairs, -2, 2);
  const auto y = memory.result(x.size(), 1e-5);
  return {[=] {
            rotary_embedding(
                positions, kcc::view(cosines, {context, pairs}), kcc::view(sines, {context, pairs}),
                kcc::view(x, {tokens, heads, 2 * pairs}), kcc::view(y, {tokens, heads, 2 * pairs}));
          },
          in_parts(tokens, heads, pairs, positions, cosines, sines, x, y)};
});

} // namespace
#endif
