// Stereo block matching: which of 16 shifts gives 5 by 5 windows of bytes the least difference.
#ifdef ISPC
// clang-format off
export void kernel(uniform int first, uniform int end, uniform int width, uniform int shifts,
                   uniform int pitch, const uniform uint8 left[], const uniform uint8 right[],
                   uniform uint8 disparity[]) {
  for (uniform int y = first; y < end; ++y)
    foreach (x = 0 ... width) {
      int16 least = 32767, best = 0;
      for (uniform int shift = 0; shift < shifts; ++shift) {
        int16 cost = 0;
        for (uniform int i = 0; i < 5; ++i)
          for (uniform int j = 0; j < 5; ++j) {
            const int at = (y + i) * pitch + x + j;
            cost += abs((int16)((int16)left[at] - (int16)right[at + shift]));
          }
        if (cost < least) { least = cost; best = shift; }
      }
      disparity[y * width + x] = (uint8)best;
    }
}
// clang-format on
#else
#include "../wide.hpp"

#include <climits>

namespace {

constexpr int window = 5;

[[kernel]] void match(int height, int width, int shifts, int pitch,
                      std::span<const std::uint8_t> left, std::span<const std::uint8_t> right,
                      std::span<std::uint8_t> disparity) {
  EACH2(y, x, height, width) {
    int least = INT_MAX, best = 0;
    for (int shift = 0; shift < shifts; ++shift) {
      int cost = 0;
      for (int i = 0; i < window; ++i)
        for (int j = 0; j < window; ++j) {
          const int at = (y + i) * pitch + x + j;
          cost += std::abs(left[at] - right[at + shift]);
        }
      if (cost < least) {
        least = cost;
        best = shift;
      }
    }
    disparity[y * width + x] = best;
  }
}

const bool entered = enter("stereo_disparity", [](workspace &memory) -> job {
  const int height = memory.scaled(96), width = 640, shifts = 16;
  const int pitch = width + window - 1 + shifts;
  const auto left = memory.random<std::uint8_t>((height + window - 1) * pitch, 0, 256);
  const auto right = memory.random<std::uint8_t>(left.size(), 0, 256);
  const auto disparity = memory.result<std::uint8_t>(height * width);
  return {[=] { match(height, width, shifts, pitch, left, right, disparity); },
          in_parts(height, width, shifts, pitch, left, right, disparity)};
});

} // namespace
#endif
