// The Black-Scholes price, delta and vega of a mixed book of calls and puts.
#ifdef ISPC
// clang-format off
static inline float density(float x) { return 0.39894228f * exp(-0.5f * x * x); }

static inline float cumulative(float x) {
  const float k = 1 / (1 + 0.2316419f * abs(x));
  const float tail = density(x) * k * (0.31938153f + k * (-0.35656378f + k * (1.78147794f +
                                       k * (-1.82125598f + k * 1.33027443f))));
  return x > 0 ? 1 - tail : tail;
}

export void kernel(uniform int first, uniform int end, uniform float rate,
                   const uniform float spot[], const uniform float strike[],
                   const uniform float years[], const uniform float volatility[],
                   const uniform uint8 is_put[], uniform float price[], uniform float delta[],
                   uniform float vega[]) {
  foreach (i = first ... end) {
    const float s = spot[i], k = strike[i], t = years[i], sign = is_put[i] != 0 ? -1.0f : 1.0f;
    const float root = sqrt(t);
    const float spread = volatility[i] * root;
    const float d1 = (log(s / k) + rate * t) / spread + 0.5f * spread;
    const float d2 = d1 - spread;
    const float shares = sign * cumulative(sign * d1);
    price[i] = s * shares - sign * k * exp(-rate * t) * cumulative(sign * d2);
    delta[i] = shares;
    vega[i] = s * density(d1) * root;
  }
}
// clang-format on
#else
#include "../wide.hpp"

namespace {

float density(float x) { return 0.39894228f * std::exp(-0.5f * x * x); }

/// The normal distribution, by Abramowitz and Stegun's polynomial.
float cumulative(float x) {
  const float k = 1 / (1 + 0.2316419f * std::abs(x));
  const float tail =
      density(x) * k *
      (0.31938153f + k * (-0.35656378f + k * (1.78147794f + k * (-1.82125598f + k * 1.33027443f))));
  return x > 0 ? 1 - tail : tail;
}

[[kernel]] void option_greeks(float rate, std::span<const float> spot,
                              std::span<const float> strike, std::span<const float> years,
                              std::span<const float> volatility,
                              std::span<const std::uint8_t> is_put, std::span<float> price,
                              std::span<float> delta, std::span<float> vega) {
  EACH(i, price.size()) {
    const float s = spot[i], k = strike[i], t = years[i], sign = is_put[i] ? -1.0f : 1.0f;
    const float root = std::sqrt(t), spread = volatility[i] * root;
    const float d1 = (std::log(s / k) + rate * t) / spread + 0.5f * spread, d2 = d1 - spread;
    const float shares = sign * cumulative(sign * d1);
    price[i] = s * shares - sign * k * std::exp(-rate * t) * cumulative(sign * d2);
    delta[i] = shares;
    vega[i] = s * density(d1) * root;
  }
}

const bool entered = enter("option_greeks", [](workspace &memory) -> job {
  const int options = memory.scaled(256'000);
  const float rate = 0.03f;
  const auto spot = memory.random(options, 80, 120), strike = memory.random(options, 70, 130);
  const auto years = memory.random(options, 0.25f, 3);
  const auto volatility = memory.random(options, 0.15f, 0.6f);
  const auto is_put = memory.random<std::uint8_t>(options, 0, 2);
  const auto price = memory.result(options, 1e-3), delta = memory.result(options, 1e-4);
  const auto vega = memory.result(options, 1e-4);
  return {[=] { option_greeks(rate, spot, strike, years, volatility, is_put, price, delta, vega); },
          in_parts(options, rate, spot, strike, years, volatility, is_put, price, delta, vega)};
});

} // namespace
#endif
