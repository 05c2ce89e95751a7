// The present values of forward-starting interest rate swaps, from a zero curve in double.
#ifdef ISPC
// clang-format off
struct trade { double notional, fixed_rate, start; int years, payments_a_year; };

static inline double discount(const uniform double zero_rates[], double time) {
  const int year = (int)time;
  const double low = zero_rates[year], high = zero_rates[year + 1];
  return exp(-(low + (time - year) * (high - low)) * time);
}

export void kernel(uniform int first, uniform int end, const uniform trade book[],
                   const uniform double zero_rates[], uniform double values[]) {
  foreach (i = first ... end) {
    const trade deal = book[i];
    const double period = 1.0d / deal.payments_a_year;
    double annuity = 0, last = 0;
    for (int k = 1; k <= deal.years * deal.payments_a_year; ++k) {
      last = discount(zero_rates, deal.start + k * period);
      annuity += period * last;
    }
    const double floating = discount(zero_rates, deal.start) - last;
    values[i] = deal.notional * (floating - deal.fixed_rate * annuity);
  }
}
// clang-format on
#else
#include "../wide.hpp"

namespace {

struct trade {
  double notional, fixed_rate, start;
  int years, payments_a_year;
};

/// The curve has a rate for each whole year, and is linear between them.
double discount(std::span<const double> zero_rates, double time) {
  const int year = static_cast<int>(time);
  const double low = zero_rates[year], high = zero_rates[year + 1];
  return std::exp(-(low + (time - year) * (high - low)) * time);
}

[[kernel]] void swap_values(std::span<const trade> book, std::span<const double> zero_rates,
                            std::span<double> values) {
  EACH(i, book.size()) {
    const trade &deal = book[i];
    const double period = 1.0 / deal.payments_a_year;
    double annuity = 0, last = 0;
    for (int k = 1; k <= deal.years * deal.payments_a_year; ++k) {
      last = discount(zero_rates, deal.start + k * period);
      annuity += period * last;
    }
    const double floating = discount(zero_rates, deal.start) - last;
    values[i] = deal.notional * (floating - deal.fixed_rate * annuity);
  }
}

const bool entered = enter("swap_values", [](workspace &memory) -> job {
  const int count = memory.scaled(16384);
  const auto draws = memory.random<double>(5 * count, 0, 1);
  const auto book = memory.input(count, [=](std::size_t i) {
    const auto u = draws.subspan(5 * i, 5);
    return trade{.notional = 20 * u[0] - 10,
                 .fixed_rate = 0.01 + 0.04 * u[1],
                 .start = 2 * u[2],
                 .years = 2 + static_cast<int>(14 * u[3]),
                 .payments_a_year = u[4] < 0.3 ? 1 : 2};
  });
  const auto zero_rates =
      memory.input(21, [](int year) { return 0.045 - 0.025 * std::exp(-year / 5.0); });
  const auto values = memory.result<double>(count, 2e-14);
  return {[=] { swap_values(book, zero_rates, values); },
          in_parts(count, book, zero_rates, values)};
});

} // namespace
#endif
