// Spearman's correlation of 100 stocks' forecasts and returns on each day, with ranks by counting.
#ifdef ISPC
// clang-format off
export void kernel(uniform int first, uniform int end, uniform int stocks,
                   const uniform float forecasts[], const uniform float returns[],
                   uniform double correlation[]) {
  for (uniform int day = first; day < end; ++day) {
    const uniform float *uniform a = forecasts + day * stocks;
    const uniform float *uniform b = returns + day * stocks;
    int squares = 0;
    foreach (i = 0 ... stocks) {
      const float own_a = a[i], own_b = b[i];
      int gap = 0;
      for (uniform int j = 0; j < stocks; ++j)
        gap += (a[j] < own_a ? 1 : 0) - (b[j] < own_b ? 1 : 0);
      squares += gap * gap;
    }
    correlation[day] = 1 - 6.0d * reduce_add(squares) / (stocks * (stocks * stocks - 1));
  }
}
// clang-format on
#else
#include "../wide.hpp"

namespace {

/// How far apart the ranks of element `i` are in the two series.
int rank_gap(std::span<const float> a, std::span<const float> b, int i) {
  int gap = 0;
  for (std::size_t j = 0; j < a.size(); ++j)
    gap += (a[j] < a[i]) - (b[j] < b[i]);
  return gap;
}

double spearman(int squares, int count) {
  return 1 - 6.0 * squares / (count * (count * count - 1));
}

#ifdef KCC_SERIAL
void correlate(int days, int stocks, std::span<const float> forecasts,
               std::span<const float> returns, std::span<double> correlation) {
  EACH(day, days) {
    const auto a = forecasts.subspan(day * stocks, stocks),
               b = returns.subspan(day * stocks, stocks);
    int squares = 0;
    for (int i = 0; i < stocks; ++i) {
      const int gap = rank_gap(a, b, i);
      squares += gap * gap;
    }
    correlation[day] = spearman(squares, stocks);
  }
}
#else
[[kernel]] void correlate_days(int stocks, std::span<const float> forecasts,
                               std::span<const float> returns, std::span<double> correlation) {
  const std::span<float> both = kcc::dynamic_shared<float>();
  const std::span<float> a = both.first(stocks), b = both.subspan(stocks, stocks);
  const int day = kcc::block_idx().x, t = kcc::thread_idx().x;
  if (t < stocks) {
    a[t] = forecasts[day * stocks + t];
    b[t] = returns[day * stocks + t];
  }
  kcc::sync_block();
  const int gap = t < stocks ? rank_gap(a, b, t) : 0;
  const int squares = kcc::block_reduce(gap * gap, std::plus{});
  if (t == 0)
    correlation[day] = spearman(squares, stocks);
}

void correlate(int days, int stocks, std::span<const float> forecasts,
               std::span<const float> returns, std::span<double> correlation) {
  const int warps = (stocks + 31) / 32;
  kcc::launch({.grid = days, .block = 32 * warps, .shared_bytes = 2 * sizeof(float) * stocks},
              correlate_days, stocks, forecasts, returns, correlation);
}
#endif

const bool entered = enter("rank_correlation", [](workspace &memory) -> job {
  const int days = memory.scaled(1000), stocks = 100;
  const auto forecasts = memory.random(days * stocks, -0.01f, 0.01f);
  const auto returns = memory.input(days * stocks, [=](std::size_t i) {
    return forecasts[i] + bench::random_between(-0.05f, 0.05f, 1, i);
  });
  const auto correlation = memory.result<double>(days, 1e-15);
  return {[=] { correlate(days, stocks, forecasts, returns, correlation); },
          in_parts(days, stocks, forecasts, returns, correlation)};
});

} // namespace
#endif
