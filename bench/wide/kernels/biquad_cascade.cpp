// A recursive filter of four biquad sections, along each channel of an interleaved recording.
#ifdef ISPC
// clang-format off
struct biquad { float b0, b1, b2, a1, a2; };

export void kernel(uniform int first, uniform int end, uniform int frames, uniform int channels,
                   const uniform biquad filter[], const uniform float x[], uniform float y[]) {
  foreach (channel = first ... end) {
    float z1[4] = {0, 0, 0, 0}, z2[4] = {0, 0, 0, 0};
    for (uniform int frame = 0; frame < frames; ++frame) {
      float sample = x[frame * channels + channel];
      for (uniform int s = 0; s < 4; ++s) {
        const float out = filter[s].b0 * sample + z1[s];
        z1[s] = filter[s].b1 * sample - filter[s].a1 * out + z2[s];
        z2[s] = filter[s].b2 * sample - filter[s].a2 * out;
        sample = out;
      }
      y[frame * channels + channel] = sample;
    }
  }
}
// clang-format on
#else
#include "../wide.hpp"

namespace {

constexpr int sections = 4;

struct biquad {
  float b0, b1, b2, a1, a2;
};

[[kernel]] void biquad_cascade(std::span<const biquad> filter, kcc::view<const float, 2> x,
                               kcc::view<float, 2> y) {
  const int frames = x.extent(0), channels = x.extent(1);
  EACH(channel, channels) {
    float z1[sections] = {}, z2[sections] = {};
    for (int frame = 0; frame < frames; ++frame) {
      float sample = x(frame, channel);
      for (int s = 0; s < sections; ++s) {
        const float out = filter[s].b0 * sample + z1[s];
        z1[s] = filter[s].b1 * sample - filter[s].a1 * out + z2[s];
        z2[s] = filter[s].b2 * sample - filter[s].a2 * out;
        sample = out;
      }
      y(frame, channel) = sample;
    }
  }
}

const bool entered = enter("biquad_cascade", [](workspace &memory) -> job {
  const int channels = memory.scaled(1280), frames = 480;
  const auto low_pass = memory.input(sections, [](std::size_t s) {
    const float a1 = -0.8f - 0.1f * s, a2 = 0.2f + 0.15f * s, gain = (1 + a1 + a2) / 4;
    return biquad{gain, 2 * gain, gain, a1, a2};
  });
  const auto x = memory.random(frames * channels, -1, 1);
  const auto y = memory.result(frames * channels, 1e-5);
  return {[=] {
            biquad_cascade(low_pass, kcc::view(x, {frames, channels}),
                           kcc::view(y, {frames, channels}));
          },
          in_parts(channels, frames, channels, low_pass, x, y)};
});

} // namespace
#endif
