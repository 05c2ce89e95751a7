// The worst fall from a peak in each series of 750 log returns. A warp scans 32 days at a time.
#ifdef ISPC
// clang-format off
export void kernel(uniform int first, uniform int end, uniform int days,
                   const uniform float returns[], uniform float drawdown[]) {
  foreach (fund = first ... end) {
    float level = 0, peak = 0, worst = 0;
    for (uniform int day = 0; day < days; ++day) {
      level += returns[fund * days + day];
      peak = max(peak, level);
      worst = max(worst, peak - level);
    }
    drawdown[fund] = 1 - exp(-worst);
  }
}
// clang-format on
#else
#include "../wide.hpp"

namespace {

#ifdef KCC_SERIAL
void drawdowns(int funds, int days, std::span<const float> returns, std::span<float> drawdown) {
  EACH(fund, funds) {
    float level = 0, peak = 0, worst = 0;
    for (int day = 0; day < days; ++day) {
      level += returns[fund * days + day];
      peak = std::max(peak, level);
      worst = std::max(worst, peak - level);
    }
    drawdown[fund] = 1 - std::exp(-worst);
  }
}
#else
constexpr int warps = 4;

[[kernel]] void scan_funds(int funds, int days, std::span<const float> returns,
                           std::span<float> drawdown) {
  const int fund = kcc::global_idx() / 32, lane = kcc::lane_idx();
  if (fund >= funds)
    return;
  const auto greater = [](float a, float b) { return std::max(a, b); };
  float last_level = 0, last_peak = 0, worst = 0;
  for (int start = 0; start < days; start += 32) {
    const int day = start + lane;
    const float change = day < days ? returns[fund * days + day] : 0;
    const float level = last_level + kcc::warp_scan(change, std::plus{});
    const float peak = std::max(last_peak, kcc::warp_scan(level, greater));
    worst = std::max(worst, peak - level);
    last_level = kcc::shuffle(level, 31);
    last_peak = kcc::shuffle(peak, 31);
  }
  worst = kcc::warp_reduce(worst, greater);
  if (lane == 0)
    drawdown[fund] = 1 - std::exp(-worst);
}

void drawdowns(int funds, int days, std::span<const float> returns, std::span<float> drawdown) {
  kcc::launch({.grid = (funds + warps - 1) / warps, .block = 32 * warps}, scan_funds, funds, days,
              returns, drawdown);
}
#endif

const bool entered = enter("max_drawdown", [](workspace &memory) -> job {
  const int funds = memory.scaled(2560), days = 750;
  const auto returns = memory.random(funds * days, -0.02f, 0.0205f);
  const auto drawdown = memory.result(funds, 2e-6);
  return {[=] { drawdowns(funds, days, returns, drawdown); },
          in_parts(funds, days, returns, drawdown)};
});

} // namespace
#endif
