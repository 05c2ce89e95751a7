// MobileNet's 3 by 3 depthwise convolution with a stride of 2 and ReLU6, on channels-last views.
#ifdef ISPC
// clang-format off
export void kernel(uniform int first, uniform int end, uniform int height, uniform int width,
                   uniform int channels, const uniform float image[], const uniform float filter[],
                   const uniform float bias[], uniform float out[]) {
  for (uniform int y = first; y < end; ++y)
    for (uniform int x = 0; x < width / 2; ++x)
      foreach (c = 0 ... channels) {
        float sum = bias[c];
        for (uniform int i = 0; i < 3; ++i)
          for (uniform int j = 0; j < 3; ++j) {
            const uniform int row = 2 * y + i - 1, column = 2 * x + j - 1;
            if (row >= 0 && row < height && column >= 0 && column < width)
              sum += image[(row * width + column) * channels + c] *
                     filter[(3 * i + j) * channels + c];
          }
        out[(y * (width / 2) + x) * channels + c] = clamp(sum, 0.f, 6.f);
      }
}
// clang-format on
#else
#include "../wide.hpp"

namespace {

[[kernel]] void convolve(kcc::view<const float, 3> image, kcc::view<const float, 3> filter,
                         std::span<const float> bias, kcc::view<float, 3> out) {
  const int height = image.extent(0), width = image.extent(1), channels = image.extent(2);
  EACH3(y, x, c, height / 2, width / 2, channels) {
    float sum = bias[c];
    for (int i = 0; i < 3; ++i)
      for (int j = 0; j < 3; ++j) {
        const int row = 2 * y + i - 1, column = 2 * x + j - 1;
        if (row >= 0 && row < height && column >= 0 && column < width)
          sum += image(row, column, c) * filter(i, j, c);
      }
    out(y, x, c) = std::clamp(sum, 0.f, 6.f);
  }
}

const bool entered = enter("depthwise_layer", [](workspace &memory) -> job {
  const int height = 2 * memory.scaled(112), width = 112, channels = 144;
  const auto image = memory.random(height * width * channels, 0, 6);
  const auto filter = memory.random(9 * channels, -0.5f, 0.5f);
  const auto bias = memory.random(channels, 0, 2);
  const auto out = memory.result(image.size() / 4, 3e-6);
  return {[=] {
            convolve(kcc::view(image, {height, width, channels}),
                     kcc::view(filter, {3, 3, channels}), bias,
                     kcc::view(out, {height / 2, width / 2, channels}));
          },
          in_parts(height / 2, height, width, channels, image, filter, bias, out)};
});

} // namespace
#endif
