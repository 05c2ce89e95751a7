// Bilinear demosaicing of a padded 12-bit RGGB image into packed 8-bit RGBA pixels.
#ifdef ISPC
// clang-format off
export void kernel(uniform int first, uniform int end, uniform int width,
                   const uniform uint16 raw[], uniform uint32 pixels[]) {
  for (uniform int y = first; y < end; ++y) {
    const uniform uint16 *uniform above = raw + y * (width + 2);
    const uniform uint16 *uniform level = above + width + 2;
    const uniform uint16 *uniform below = level + width + 2;
    foreach (x = 0 ... width) {
      const int centre = level[x + 1];
      const int across = (int)level[x] + level[x + 2], down = (int)above[x + 1] + below[x + 1];
      const int corners = (int)above[x] + above[x + 2] + below[x] + below[x + 2];
      int red, green, blue;
      if ((y & 1) == 0) {
        if ((x & 1) == 0) { red = centre; green = (across + down) >> 2; blue = corners >> 2; }
        else { red = across >> 1; green = centre; blue = down >> 1; }
      } else {
        if ((x & 1) == 0) { red = down >> 1; green = centre; blue = across >> 1; }
        else { red = corners >> 2; green = (across + down) >> 2; blue = centre; }
      }
      pixels[y * width + x] = red >> 4 | green >> 4 << 8 | blue >> 4 << 16 | 0xff000000u;
    }
  }
}
// clang-format on
#else
#include "../wide.hpp"

namespace {

std::uint32_t pack(int red, int green, int blue) {
  return red >> 4 | green >> 4 << 8 | blue >> 4 << 16 | 0xff000000u;
}

[[kernel]] void demosaic(kcc::view<const std::uint16_t, 2> raw,
                         kcc::view<std::uint32_t, 2> pixels) {
  const int height = pixels.extent(0), width = pixels.extent(1);
  EACH2(y, x, height, width) {
    const int centre = raw(y + 1, x + 1);
    const int across = raw(y + 1, x) + raw(y + 1, x + 2), down = raw(y, x + 1) + raw(y + 2, x + 1);
    const int corners = raw(y, x) + raw(y, x + 2) + raw(y + 2, x) + raw(y + 2, x + 2);
    const bool red_row = y % 2 == 0, red_column = x % 2 == 0;
    if (red_row && red_column)
      pixels(y, x) = pack(centre, (across + down) / 4, corners / 4);
    else if (red_row)
      pixels(y, x) = pack(across / 2, centre, down / 2);
    else if (red_column)
      pixels(y, x) = pack(down / 2, centre, across / 2);
    else
      pixels(y, x) = pack(corners / 4, (across + down) / 4, centre);
  }
}

const bool entered = enter("bayer_demosaic", [](workspace &memory) -> job {
  const int height = memory.scaled(1080), width = 1920;
  const auto raw = memory.random<std::uint16_t>((height + 2) * (width + 2), 0, 4096);
  const auto pixels = memory.result<std::uint32_t>(height * width);
  return {[=] {
            demosaic(kcc::view(raw, {height + 2, width + 2}), kcc::view(pixels, {height, width}));
          },
          in_parts(height, width, raw, pixels)};
});

} // namespace
#endif
