// Which cube root of one Newton's method finds from each pixel, and in how many steps.
#ifdef ISPC
// clang-format off
export void kernel(uniform int first, uniform int end, uniform int height, uniform int width,
                   uniform int limit, uniform int roots[], uniform int steps[]) {
  for (uniform int y = first; y < end; ++y)
    foreach (x = 0 ... width) {
      float re = 4 * (x + 0.5f) / width - 2, im = 3 * (y + 0.5f) / height - 1.5f;
      int step = 0;
      for (; step < limit; ++step) {
        const float square_re = re * re - im * im, square_im = 2 * re * im;
        const float error_re = square_re * re - square_im * im - 1;
        const float error_im = square_re * im + square_im * re;
        if (error_re * error_re + error_im * error_im < 1e-6f) break;
        const float scale = 1 / (3 * (square_re * square_re + square_im * square_im));
        re -= (error_re * square_re + error_im * square_im) * scale;
        im -= (error_im * square_re - error_re * square_im) * scale;
      }
      roots[y * width + x] = re > 0 ? 0 : im > 0 ? 1 : 2;
      steps[y * width + x] = step;
    }
}
// clang-format on
#else
#include "../wide.hpp"

#include <complex>

namespace {

[[kernel]] void newton_fractal(int height, int width, int limit, std::span<int> roots,
                               std::span<int> steps) {
  EACH2(y, x, height, width) {
    std::complex<float> z(4 * (x + 0.5f) / width - 2, 3 * (y + 0.5f) / height - 1.5f);
    int step = 0;
    for (; step < limit; ++step) {
      const auto square = z * z, error = square * z - 1.0f;
      if (std::norm(error) < 1e-6f)
        break;
      z -= error / (3.0f * square);
    }
    roots[y * width + x] = z.real() > 0 ? 0 : z.imag() > 0 ? 1 : 2;
    steps[y * width + x] = step;
  }
}

const bool entered = enter("newton_fractal", [](workspace &memory) -> job {
  const int height = memory.scaled(240), width = 320, limit = 40;
  const auto roots = memory.result<int>(height * width, 0, 0.01);
  const auto steps = memory.result<int>(height * width, 0, 0.01);
  return {[=] { newton_fractal(height, width, limit, roots, steps); },
          in_parts(height, height, width, limit, roots, steps)};
});

} // namespace
#endif
