// JPEG's cosine transform and quantisation of an 8-bit image, with a block for each 8 by 8 tile.
#ifdef ISPC
// clang-format off
export void kernel(uniform int first, uniform int end, uniform int across,
                   const uniform float basis[], const uniform float quantum[],
                   const uniform uint8 image[], uniform int16 levels[]) {
  for (uniform int tile = first; tile < end; ++tile) {
    const uniform uint8 *uniform corner = image + tile / across * across * 64 + tile % across * 8;
    uniform float columns[8][8];
    foreach (x = 0 ... 8) {
      float pixel[8];
      for (uniform int k = 0; k < 8; ++k) pixel[k] = (int)corner[k * across * 8 + x] - 128;
      for (uniform int y = 0; y < 8; ++y) {
        float sum = 0;
        for (uniform int k = 0; k < 8; ++k) sum += basis[8 * k + y] * pixel[k];
        columns[y][x] = sum;
      }
    }
    for (uniform int y = 0; y < 8; ++y)
      foreach (x = 0 ... 8) {
        float sum = 0;
        for (uniform int k = 0; k < 8; ++k) sum += columns[y][k] * basis[8 * k + x];
        levels[64 * tile + 8 * y + x] = (int)round(sum / quantum[8 * y + x]);
      }
  }
}
// clang-format on
#else
#include "../wide.hpp"

#include <numbers>

namespace {

#ifdef KCC_SERIAL
void encode(int down, int across, std::span<const float> basis, std::span<const float> quantum,
            std::span<const std::uint8_t> image, std::span<std::int16_t> levels) {
  EACH2(row, column, down, across) {
    float columns[8][8] = {};
    for (int y = 0; y < 8; ++y)
      for (int k = 0; k < 8; ++k)
        for (int x = 0; x < 8; ++x)
          columns[y][x] +=
              basis[8 * k + y] * (image[((8 * row + k) * across + column) * 8 + x] - 128);
    for (int y = 0; y < 8; ++y)
      for (int x = 0; x < 8; ++x) {
        float sum = 0;
        for (int k = 0; k < 8; ++k)
          sum += columns[y][k] * basis[8 * k + x];
        levels[64 * (row * across + column) + 8 * y + x] = std::rint(sum / quantum[8 * y + x]);
      }
  }
}
#else
[[kernel]] void encode_tiles(std::span<const float> basis, std::span<const float> quantum,
                             std::span<const std::uint8_t> image, std::span<std::int16_t> levels) {
  [[shared]] float pixels[8][8];
  [[shared]] float columns[8][8];
  const int x = kcc::thread_idx().x, y = kcc::thread_idx().y;
  const int column = kcc::block_idx().x, row = kcc::block_idx().y, across = kcc::grid_dim().x;
  pixels[y][x] = image[((8 * row + y) * across + column) * 8 + x] - 128;
  kcc::sync_block();
  float sum = 0;
  for (int k = 0; k < 8; ++k)
    sum += basis[8 * k + y] * pixels[k][x];
  columns[y][x] = sum;
  kcc::sync_block();
  sum = 0;
  for (int k = 0; k < 8; ++k)
    sum += columns[y][k] * basis[8 * k + x];
  levels[64 * (row * across + column) + 8 * y + x] = std::rint(sum / quantum[8 * y + x]);
}

void encode(int down, int across, std::span<const float> basis, std::span<const float> quantum,
            std::span<const std::uint8_t> image, std::span<std::int16_t> levels) {
  kcc::launch({.grid = {across, down}, .block = {8, 8}}, encode_tiles, basis, quantum, image,
              levels);
}
#endif

const bool entered = enter("jpeg_transform", [](workspace &memory) -> job {
  const int down = memory.scaled(90), across = 160;
  const auto basis = memory.input(64, [](int i) -> float {
    const int place = i / 8, frequency = i % 8;
    const double angle = (2 * place + 1) * frequency * std::numbers::pi / 16;
    return frequency == 0 ? std::sqrt(0.125) : std::cos(angle) / 2;
  });
  const auto quantum = memory.input(64, [](int i) {
    const int frequency = i / 8 + i % 8;
    return 9.f + 6 * frequency;
  });
  const auto image = memory.random<std::uint8_t>(64 * down * across, 0, 256);
  const auto levels = memory.result<std::int16_t>(64 * down * across);
  return {[=] { encode(down, across, basis, quantum, image, levels); },
          in_parts(down * across, across, basis, quantum, image, levels)};
});

} // namespace
#endif
