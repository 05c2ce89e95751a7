// A swaption on each path of a LIBOR market model, in which each step moves one rate fewer.
#ifdef ISPC
// clang-format off
#define RATES 40

export void kernel(uniform int first, uniform int end, uniform int steps, uniform float period,
                   uniform float strike, const uniform float today[],
                   const uniform float volatility[], const uniform float shocks[],
                   uniform float value[]) {
  foreach (path = first ... end) {
    float rate[RATES];
    for (uniform int i = 0; i < RATES; ++i) rate[i] = today[i];
    float account = 1;
    for (uniform int step = 0; step < steps; ++step) {
      const float shock = sqrt(period) * shocks[path * steps + step];
      float drift = 0;
      for (uniform int i = step + 1; i < RATES; ++i) {
        const uniform float sigma = volatility[i - step - 1];
        drift += sigma * period * rate[i] / (1 + period * rate[i]);
        rate[i] *= exp(sigma * (period * (drift - sigma / 2) + shock));
      }
      account *= 1 + period * rate[step];
    }
    float discount = 1, annuity = 0;
    for (uniform int i = steps; i < RATES; ++i) {
      discount /= 1 + period * rate[i];
      annuity += period * discount;
    }
    value[path] = max(1 - discount - strike * annuity, 0.f) / account;
  }
}
// clang-format on
#else
#include "../wide.hpp"

namespace {

constexpr int rates = 40;

[[kernel]] void simulate(int steps, float period, float strike, std::span<const float> today,
                         std::span<const float> volatility, std::span<const float> shocks,
                         std::span<float> value) {
  EACH(path, value.size()) {
    float rate[rates];
    std::copy_n(today.begin(), rates, rate);
    float account = 1;
    for (int step = 0; step < steps; ++step) {
      const float shock = std::sqrt(period) * shocks[path * steps + step];
      float drift = 0;
      for (int i = step + 1; i < rates; ++i) {
        const float sigma = volatility[i - step - 1];
        drift += sigma * period * rate[i] / (1 + period * rate[i]);
        rate[i] *= std::exp(sigma * (period * (drift - sigma / 2) + shock));
      }
      account *= 1 + period * rate[step];
    }
    float discount = 1, annuity = 0;
    for (int i = steps; i < rates; ++i) {
      discount /= 1 + period * rate[i];
      annuity += period * discount;
    }
    value[path] = std::max(1 - discount - strike * annuity, 0.f) / account;
  }
}

const bool entered = enter("libor_paths", [](workspace &memory) -> job {
  const int paths = memory.scaled(2048), steps = 16;
  const float period = 0.25f, strike = 0.04f;
  const auto today = memory.random(rates, 0.035f, 0.045f);
  const auto volatility = memory.random(rates, 0.15f, 0.25f);
  const auto shocks = memory.random(paths * steps, -1.732f, 1.732f); // a variance of 1
  const auto value = memory.result(paths, 1e-6);
  return {[=] { simulate(steps, period, strike, today, volatility, shocks, value); },
          in_parts(paths, steps, period, strike, today, volatility, shocks, value)};
});

} // namespace
#endif
