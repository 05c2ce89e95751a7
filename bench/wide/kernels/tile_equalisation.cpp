// Equalises each 64 by 64 tile of an 8-bit image, by a histogram in shared memory and its scan.
#ifdef ISPC
// clang-format off
export void kernel(uniform int first, uniform int end, uniform int across,
                   const uniform uint8 image[], uniform uint8 equalised[]) {
  const uniform int width = across * 64;
  for (uniform int tile = first; tile < end; ++tile) {
    const uniform int corner = tile / across * 64 * width + tile % across * 64;
    uniform int bins[256];
    foreach (level = 0 ... 256) bins[level] = 0;
    // Lanes would collide in the bins, so the counting is scalar.
    for (uniform int y = 0; y < 64; ++y)
      for (uniform int x = 0; x < 64; ++x) ++bins[image[corner + y * width + x]];
    uniform int darker = 0;
    foreach (level = 0 ... 256) {
      const int count = bins[level];
      bins[level] = (darker + exclusive_scan_add(count) + count) * 255 / (64 * 64);
      darker += (uniform int)reduce_add(count);
    }
    for (uniform int y = 0; y < 64; ++y)
      foreach (x = 0 ... 64) {
        const int at = corner + y * width + x;
        equalised[at] = bins[image[at]];
      }
  }
}
// clang-format on
#else
#include "../wide.hpp"

namespace {

constexpr int tile = 64, levels = 256;

#ifdef KCC_SERIAL
void equalise(int down, int across, std::span<const std::uint8_t> image,
              std::span<std::uint8_t> equalised) {
  const int width = across * tile;
  EACH2(row, column, down, across) {
    const int corner = row * tile * width + column * tile;
    int bins[levels] = {};
    for (int y = 0; y < tile; ++y)
      for (int x = 0; x < tile; ++x)
        ++bins[image[corner + y * width + x]];
    int running = 0;
    for (int &bin : bins) {
      running += bin;
      bin = running * (levels - 1) / (tile * tile);
    }
    for (int y = 0; y < tile; ++y)
      for (int x = 0; x < tile; ++x)
        equalised[corner + y * width + x] = bins[image[corner + y * width + x]];
  }
}
#else
// A block has one thread for each level.
constexpr int block_width = 32, block_height = levels / block_width;

[[kernel]] void equalise_tiles(int width, std::span<const std::uint8_t> image,
                               std::span<std::uint8_t> equalised) {
  [[shared]] int bins[levels];
  const int tx = kcc::thread_idx().x, ty = kcc::thread_idx().y, level = ty * block_width + tx;
  const int corner = kcc::block_idx().y * tile * width + kcc::block_idx().x * tile;
  bins[level] = 0;
  kcc::sync_block();
  for (int y = ty; y < tile; y += block_height)
    for (int x = tx; x < tile; x += block_width)
      kcc::atomic_add(bins[image[corner + y * width + x]], 1);
  kcc::sync_block();
  const int running = kcc::block_scan(bins[level], std::plus{});
  bins[level] = running * (levels - 1) / (tile * tile);
  kcc::sync_block();
  for (int y = ty; y < tile; y += block_height)
    for (int x = tx; x < tile; x += block_width)
      equalised[corner + y * width + x] = bins[image[corner + y * width + x]];
}

void equalise(int down, int across, std::span<const std::uint8_t> image,
              std::span<std::uint8_t> equalised) {
  kcc::launch({.grid = {across, down}, .block = {block_width, block_height}}, equalise_tiles,
              across * tile, image, equalised);
}
#endif

const bool entered = enter("tile_equalisation", [](workspace &memory) -> job {
  const int down = memory.scaled(16), across = 30, pixels = down * across * tile * tile;
  const auto image = memory.random<std::uint8_t>(pixels, 60, 180);
  const auto equalised = memory.result<std::uint8_t>(pixels);
  return {[=] { equalise(down, across, image, equalised); },
          in_parts(down * across, across, image, equalised)};
});

} // namespace
#endif
