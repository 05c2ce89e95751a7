// Sobel edges of a padded 8-bit image, from 16 by 16 tiles with a halo in shared memory.
#ifdef ISPC
// clang-format off
export void kernel(uniform int first, uniform int end, uniform int width,
                   const uniform uint8 padded[], uniform uint8 edges[]) {
  for (uniform int y = first; y < end; ++y) {
    const uniform uint8 *uniform above = padded + y * (width + 2);
    const uniform uint8 *uniform level = above + width + 2;
    const uniform uint8 *uniform below = level + width + 2;
    foreach (x = 0 ... width) {
      const int16 falling = (int16)below[x + 2] - (int16)above[x];
      const int16 rising = (int16)above[x + 2] - (int16)below[x];
      const int16 across = (int16)level[x + 2] - (int16)level[x];
      const int16 down = (int16)below[x + 1] - (int16)above[x + 1];
      const int16 gx = falling + rising + across + across, gy = falling - rising + down + down;
      edges[y * width + x] = (uint8)min((int16)(abs(gx) + abs(gy)), (int16)255);
    }
  }
}
// clang-format on
#else
#include "../wide.hpp"

namespace {

std::uint8_t edge_strength(const std::uint8_t *above, const std::uint8_t *level,
                           const std::uint8_t *below) {
  const int gx = above[2] + 2 * level[2] + below[2] - above[0] - 2 * level[0] - below[0];
  const int gy = below[0] + 2 * below[1] + below[2] - above[0] - 2 * above[1] - above[2];
  return std::min(std::abs(gx) + std::abs(gy), 255);
}

#ifdef KCC_SERIAL
void sobel(int height, int width, std::span<const std::uint8_t> padded,
           std::span<std::uint8_t> edges) {
  const int pitch = width + 2;
  EACH2(y, x, height, width) {
    const std::uint8_t *corner = &padded[y * pitch + x];
    edges[y * width + x] = edge_strength(corner, corner + pitch, corner + 2 * pitch);
  }
}
#else
constexpr int side = 16;

[[kernel]] void sobel_tiles(int height, int width, std::span<const std::uint8_t> padded,
                            std::span<std::uint8_t> edges) {
  kcc::fixed_block<side, side>();
  [[shared]] std::uint8_t tile[side + 2][side + 2];
  const int tx = kcc::thread_idx().x, ty = kcc::thread_idx().y;
  const int left = kcc::block_idx().x * side, top = kcc::block_idx().y * side;
  for (int row = ty; row < side + 2; row += side)
    for (int column = tx; column < side + 2; column += side)
      if (top + row < height + 2 && left + column < width + 2)
        tile[row][column] = padded[(top + row) * (width + 2) + left + column];
  kcc::sync_block();
  const int x = left + tx, y = top + ty;
  if (x < width && y < height)
    edges[y * width + x] = edge_strength(&tile[ty][tx], &tile[ty + 1][tx], &tile[ty + 2][tx]);
}

void sobel(int height, int width, std::span<const std::uint8_t> padded,
           std::span<std::uint8_t> edges) {
  const kcc::dim3 tiles((width + side - 1) / side, (height + side - 1) / side);
  kcc::launch({.grid = tiles, .block = {side, side}}, sobel_tiles, height, width, padded, edges);
}
#endif

const bool entered = enter("sobel_tiles", [](workspace &memory) -> job {
  const int height = memory.scaled(1080), width = 1920;
  const auto padded = memory.random<std::uint8_t>((height + 2) * (width + 2), 60, 180);
  const auto edges = memory.result<std::uint8_t>(height * width);
  return {[=] { sobel(height, width, padded, edges); }, in_parts(height, width, padded, edges)};
});

} // namespace
#endif
