#pragma once

#include "host_device.hpp"

#include <cmath>
#include <numbers>
#include <span>

namespace bench {

inline constexpr float interest_rate = 0.02f;
inline constexpr float volatility = 0.3f;

struct option_terms {
  std::span<const float> spot, strike, years;
};

struct prices {
  float call, put;
};

/// Abramowitz and Stegun's formula 26.2.17, since Clang has no vector version of erf.
BENCH_HOST_DEVICE inline float normal_cdf(float d) {
  constexpr float peak = std::numbers::inv_sqrtpi_v<float> / std::numbers::sqrt2_v<float>;
  const float k = 1 / (1 + 0.2316419f * std::fabs(d));
  const float series =
      k * (0.31938153f +
           k * (-0.356563782f + k * (1.781477937f + k * (-1.821255978f + k * 1.330274429f))));
  const float tail = peak * std::exp(-0.5f * d * d) * series;
  return d > 0 ? 1 - tail : tail;
}

BENCH_HOST_DEVICE inline prices price_option(float spot, float strike, float years) {
  const float spread = volatility * std::sqrt(years);
  const float drift = (interest_rate + 0.5f * volatility * volatility) * years;
  const float d1 = (std::log(spot / strike) + drift) / spread;
  const float discounted = strike * std::exp(-interest_rate * years);
  const float call = spot * normal_cdf(d1) - discounted * normal_cdf(d1 - spread);
  return {call, call - spot + discounted};
}

namespace with_kcc {
void black_scholes(option_terms terms, std::span<float> call, std::span<float> put);
} // namespace with_kcc

} // namespace bench
