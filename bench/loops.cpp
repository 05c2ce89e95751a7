#include "comparison.hpp"
#include "workloads.hpp"

#include <cmath>
#include <memory>
#include <numbers>

namespace bench {
namespace {

struct arrays {
  std::vector<float> x, y, z, first_result, second_result;

  // As option terms, these keep exp() clear of underflow, whose slow path would hide all else.
  explicit arrays(std::size_t size)
      : x(random_values(size, 10, 40, 1)), y(random_values(size, 10, 40, 2)),
        z(random_values(size, 0.25f, 10, 3)), first_result(size), second_result(size) {}
};

bool is_near(double value, double expected, double tolerance) {
  return std::fabs(value - expected) <= tolerance;
}

template <auto Triad> void run_triad(arrays &data) { Triad(3, data.x, data.y, data.first_result); }

bool triad_is_right(const arrays &data, std::size_t i) {
  double expected = data.x[i] + 3.0 * data.y[i];
  return is_near(data.first_result[i], expected, 2e-7 * expected);
}

template <auto BlackScholes> void run_black_scholes(arrays &data) {
  BlackScholes({data.x, data.y, data.z}, data.first_result, data.second_result);
}

bool black_scholes_is_right(const arrays &data, std::size_t i) {
  auto cdf = [](double d) { return std::erfc(-d / std::numbers::sqrt2) / 2; };
  double spot = data.x[i], years = data.z[i], spread = volatility * std::sqrt(years);
  double discounted = data.y[i] * std::exp(-interest_rate * years);
  double d1 = std::log(spot / discounted) / spread + spread / 2, d2 = d1 - spread;
  double tolerance = 1e-6 * (spot + discounted);
  return is_near(data.first_result[i], spot * cdf(d1) - discounted * cdf(d2), tolerance) &&
         is_near(data.second_result[i], discounted * cdf(-d2) - spot * cdf(-d1), tolerance);
}

template <auto Expression> void run_five_operators(arrays &data) {
  Expression(data.x, data.y, data.z, data.first_result);
}

bool five_operators_is_right(const arrays &data, std::size_t i) {
  double a = data.x[i], b = data.y[i], expected = (a + b) * (a - data.z[i]) + b * 0.5;
  return is_near(data.first_result[i], expected, 4e-7 * expected);
}

using runner = void (*)(arrays &);

comparison compare(const std::string &name, std::size_t mebi, runner with_kcc, runner with_baseline,
                   bool (*is_right)(const arrays &, std::size_t),
                   const std::string &baseline = "openmp") {
  const auto data = std::make_shared<arrays>(mebi << 20);
  const auto gives_right_results = [=](const std::function<void()> &run) {
    std::ranges::fill(data->first_result, NAN);
    std::ranges::fill(data->second_result, NAN);
    run();
    for (std::size_t i = 0; i < data->x.size(); ++i)
      if (!is_right(*data, i))
        return false;
    return true;
  };
  return {name + "/" + std::to_string(mebi) + "Mi", baseline, [=] { with_kcc(*data); },
          [=] { with_baseline(*data); }, gives_right_results};
}

} // namespace

std::vector<comparison> loop_comparisons() {
  std::vector<comparison> all;
  // One size that fits in the last-level cache, and one that does not.
  for (std::size_t mebi : {1, 16}) {
    all.push_back(compare("triad", mebi, run_triad<with_kcc::triad>, run_triad<with_openmp::triad>,
                          triad_is_right));
    all.push_back(compare("black_scholes", mebi, run_black_scholes<with_kcc::black_scholes>,
                          run_black_scholes<with_openmp::black_scholes>, black_scholes_is_right));
  }
  constexpr runner as_expression = run_five_operators<five_operators::as_expression>;
  all.push_back(compare("array_vs_kernel", 16, as_expression,
                        run_five_operators<five_operators::as_kernel>, five_operators_is_right,
                        "kernel"));
  all.push_back(compare("array_vs_eigen", 16, as_expression,
                        run_five_operators<five_operators::with_eigen>, five_operators_is_right,
                        "eigen"));
  return all;
}

} // namespace bench
