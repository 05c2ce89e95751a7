// The arithmetic that both sides of the Black-Scholes benchmark share.
#pragma once

#include "workloads.hpp"

#include <cmath>
#include <numbers>

namespace bench {

/// Abramowitz and Stegun's formula 26.2.17, since Clang has no vector version of erf.
template <typename Math> float normal_cdf(float d) {
  constexpr float peak = std::numbers::inv_sqrtpi_v<float> / std::numbers::sqrt2_v<float>;
  float k = 1 / (1 + 0.2316419f * std::fabs(d));
  float series =
      k * (0.31938153f +
           k * (-0.356563782f + k * (1.781477937f + k * (-1.821255978f + k * 1.330274429f))));
  float tail = peak * Math::exp(-0.5f * d * d) * series;
  return d > 0 ? 1 - tail : tail;
}

struct prices {
  float call, put;
};

/// \p Math supplies sqrt, exp and log.
template <typename Math> prices price_option(float spot, float strike, float years) {
  float spread = volatility * Math::sqrt(years);
  float drift = (interest_rate + 0.5f * volatility * volatility) * years;
  float d1 = (Math::log(spot / strike) + drift) / spread;
  float discounted = strike * Math::exp(-interest_rate * years);
  float call = spot * normal_cdf<Math>(d1) - discounted * normal_cdf<Math>(d1 - spread);
  return {call, call - spot + discounted};
}

} // namespace bench
