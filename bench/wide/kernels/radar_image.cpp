// Radar backprojection: each pixel sums 32 pulses' complex echoes, turned by a range in double.
#ifdef ISPC
// clang-format off
struct complex { float re, im; };
struct position { double x, y, z; };

export void kernel(uniform int first, uniform int end, uniform int width, uniform int pulses,
                   uniform int bins, uniform double spacing, const uniform position antenna[],
                   const uniform complex echoes[], uniform complex image[]) {
  const uniform double first_range = 4900, bins_per_metre = 2, turns_per_metre = 64.04d;
  for (uniform int y = first; y < end; ++y)
    foreach (x = 0 ... width) {
      float re = 0, im = 0;
      for (uniform int p = 0; p < pulses; ++p) {
        const double dx = x * 0.5d - antenna[p].x;
        const uniform double dy = y * spacing - antenna[p].y, dz = antenna[p].z;
        const double range = sqrt(dx * dx + dy * dy + dz * dz);
        const double place = (range - first_range) * bins_per_metre;
        if (place < 0 || place >= bins - 1) continue;
        const int bin = (int)place;
        const float share = (float)(place - bin);
        const complex a = echoes[p * bins + bin], b = echoes[p * bins + bin + 1];
        const float echo_re = a.re + share * (b.re - a.re), echo_im = a.im + share * (b.im - a.im);
        const double turns = range * turns_per_metre;
        float sine, cosine;
        sincos(6.2831853f * (float)(turns - floor(turns)), &sine, &cosine);
        re += echo_re * cosine - echo_im * sine;
        im += echo_re * sine + echo_im * cosine;
      }
      image[y * width + x].re = re;
      image[y * width + x].im = im;
    }
}
// clang-format on
#else
#include "../wide.hpp"

#include <complex>
#include <numbers>

namespace {

using complex = std::complex<float>;

struct position {
  double x, y, z;
};

constexpr double first_range = 4900, bins_per_metre = 2, turns_per_metre = 64.04;

/// Columns are half a metre apart, and rows `spacing` metres.
[[kernel]] void backproject(int height, int width, int bins, double spacing,
                            std::span<const position> antenna, std::span<const complex> echoes,
                            std::span<complex> image) {
  EACH2(y, x, height, width) {
    complex sum = 0;
    for (std::size_t p = 0; p < antenna.size(); ++p) {
      const double dx = x * 0.5 - antenna[p].x, dy = y * spacing - antenna[p].y, dz = antenna[p].z;
      const double range = std::sqrt(dx * dx + dy * dy + dz * dz);
      const double place = (range - first_range) * bins_per_metre;
      if (place < 0 || place >= bins - 1)
        continue;
      const int bin = static_cast<int>(place);
      const float share = place - bin;
      const complex a = echoes[p * bins + bin], b = echoes[p * bins + bin + 1];
      const double turns = range * turns_per_metre;
      const float phase =
          2 * std::numbers::pi_v<float> * static_cast<float>(turns - std::floor(turns));
      sum += (a + share * (b - a)) * std::polar(1.f, phase);
    }
    image[y * width + x] = sum;
  }
}

const bool entered = enter("radar_image", [](workspace &memory) -> job {
  const int height = memory.scaled(48), width = 256, pulses = 32, bins = 400;
  const double spacing = 100.0 / height;
  const auto antenna = memory.input(pulses, [](std::size_t p) {
    return position{-4000, 3.0 * p, 3000 + bench::random_between(-1, 1, 1, p)};
  });
  const auto echoes = memory.input(pulses * bins, [](std::size_t i) {
    return complex(bench::random_between(-1, 1, 2, i), bench::random_between(-1, 1, 3, i));
  });
  const auto numbers = memory.result(2 * height * width, 1e-5);
  const std::span image(reinterpret_cast<complex *>(numbers.data()), height * width);
  return {[=] { backproject(height, width, bins, spacing, antenna, echoes, image); },
          in_parts(height, width, pulses, bins, spacing, antenna, echoes, image)};
});

} // namespace
#endif
