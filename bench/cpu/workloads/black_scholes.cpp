#include "bench/kernels/black_scholes.hpp"
#include "bench/cpu/workloads.hpp"

namespace bench {
namespace {

void simd_loop(option_terms terms, std::span<float> call, std::span<float> put) {
#pragma omp parallel for simd schedule(static) firstprivate(terms, call, put)
  for (std::size_t i = 0; i < call.size(); ++i) {
    const auto [call_price, put_price] =
        price_option(terms.spot[i], terms.strike[i], terms.years[i]);
    call[i] = call_price;
    put[i] = put_price;
  }
}

double discounted_strike(option_terms terms, std::size_t i) {
  return terms.strike[i] * std::exp(-double{interest_rate} * terms.years[i]);
}

double exact_call(option_terms terms, std::size_t i) {
  const auto cdf = [](double d) { return std::erfc(-d / std::numbers::sqrt2) / 2; };
  const double spot = terms.spot[i], discounted = discounted_strike(terms, i);
  const double spread = volatility * std::sqrt(double{terms.years[i]});
  const double d1 = std::log(spot / discounted) / spread + spread / 2;
  return spot * cdf(d1) - discounted * cdf(d1 - spread);
}

} // namespace

result workloads::black_scholes(contest &race) {
  const std::size_t size = race.scaled(2'000'000, 1, 1024);
  // These keep exp() clear of underflow, whose slow path would hide all else.
  const array<float> spot = random_values(size, 10, 40, 1), strike = random_values(size, 10, 40, 2),
                     years = random_values(size, 0.25f, 10, 3);
  const option_terms terms{spot, strike, years};
  const array<float> expected_call =
      tabulate(size, [&](std::size_t i) -> float { return exact_call(terms, i); });
  const array<float> expected_put = tabulate(size, [&](std::size_t i) -> float {
    return expected_call[i] - spot[i] + discounted_strike(terms, i);
  });
  array<float> call(size), put(size);

  race.add_kcc([&] { with_kcc::black_scholes(terms, call, put); });
  race.add_openmp("simd loop", [&] { simd_loop(terms, call, put); });
  race.add_opencl({"black_scholes",
                   {spot, strike, years, call, put},
                   {size},
                   {},
                   {{"RATE", interest_rate}, {"VOLATILITY", volatility}}});
  const tolerance allowed{.error = 4e-5};
  return race.run(counted(size, "options"), size,
                  both(writes(call, expected_call, allowed), writes(put, expected_put, allowed)));
}

} // namespace bench
