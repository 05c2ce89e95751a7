// Instance normalisation's mean and variance of channels-last images, by Welford's updates.
#ifdef ISPC
// clang-format off
export void kernel(uniform int first, uniform int end, uniform int pixels, uniform int channels,
                   const uniform float x[], uniform float means[], uniform float variances[]) {
  for (uniform int image = first; image < end; ++image) {
    uniform float *uniform mean = means + image * channels;
    uniform float *uniform squares = variances + image * channels;
    foreach (c = 0 ... channels) mean[c] = squares[c] = 0;
    for (uniform int p = 0; p < pixels; ++p) {
      const uniform float *uniform pixel = x + (image * pixels + p) * channels;
      foreach (c = 0 ... channels) {
        const float value = pixel[c];
        const float d = value - mean[c];
        const float moved = mean[c] + d / (p + 1);
        mean[c] = moved;
        squares[c] += d * (value - moved);
      }
    }
    foreach (c = 0 ... channels) squares[c] /= pixels;
  }
}
// clang-format on
#else
#include "../wide.hpp"

namespace {

#ifdef KCC_SERIAL
void measure(int images, int pixels, int channels, std::span<const float> x, std::span<float> means,
             std::span<float> variances) {
  EACH(image, images) {
    float *mean = &means[image * channels], *squares = &variances[image * channels];
    std::fill_n(mean, channels, 0.f);
    std::fill_n(squares, channels, 0.f);
    for (int p = 0; p < pixels; ++p)
      for (int c = 0; c < channels; ++c) {
        const float value = x[(image * pixels + p) * channels + c], d = value - mean[c];
        mean[c] += d / (p + 1);
        squares[c] += d * (value - mean[c]);
      }
    for (int c = 0; c < channels; ++c)
      squares[c] /= pixels;
  }
}
#else
constexpr int width = 32, height = 8;

struct moments {
  float count, mean, squares;
};

moments join(moments a, moments b) {
  const float count = a.count + b.count, d = b.mean - a.mean, share = b.count / count;
  return {count, a.mean + d * share, a.squares + b.squares + d * d * a.count * share};
}

[[kernel]] void measure_columns(int pixels, int channels, std::span<const float> x,
                                std::span<float> means, std::span<float> variances) {
  [[shared]] moments partial[height][width];
  const int tx = kcc::thread_idx().x, ty = kcc::thread_idx().y;
  const int image = kcc::block_idx().x, c = kcc::block_idx().y * width + tx;
  moments m{};
  for (int p = ty; p < pixels; p += height) {
    const float value = x[(image * pixels + p) * channels + c], d = value - m.mean;
    m.mean += d / ++m.count;
    m.squares += d * (value - m.mean);
  }
  partial[ty][tx] = m;
  for (int half = height / 2; half > 0; half /= 2) {
    kcc::sync_block();
    if (ty < half)
      partial[ty][tx] = m = join(m, partial[ty + half][tx]);
  }
  if (ty == 0) {
    means[image * channels + c] = m.mean;
    variances[image * channels + c] = m.squares / m.count;
  }
}

void measure(int images, int pixels, int channels, std::span<const float> x, std::span<float> means,
             std::span<float> variances) {
  kcc::launch({.grid = {images, channels / width}, .block = {width, height}}, measure_columns,
              pixels, channels, x, means, variances);
}
#endif

const bool entered = enter("channel_moments", [](workspace &memory) -> job {
  const int images = memory.scaled(32), pixels = 28 * 28, channels = 96;
  const auto x = memory.random(images * pixels * channels, -1, 3);
  const auto means = memory.result(images * channels, 3e-6);
  const auto variances = memory.result(images * channels, 3e-6);
  return {[=] { measure(images, pixels, channels, x, means, variances); },
          in_parts(images, pixels, channels, x, means, variances)};
});

} // namespace
#endif
