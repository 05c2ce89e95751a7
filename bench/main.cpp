// Times each workload with kcc's CPU device and with a baseline, in turns, and prints the ratios.

#include "workloads.hpp"

#include <benchmark/benchmark.h>
#include <kcc/kcc.hpp>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <map>
#include <numbers>
#include <random>
#include <string>
#include <thread>
#include <vector>

namespace bench {
namespace {

constexpr int rounds = 9;
constexpr double seconds_per_round = 0.1;

/// Both sides get the same memory, so that neither has the luckier alignment or pages.
struct arrays {
  std::vector<float> x, y, z, first_result, second_result;

  // As option terms, these keep exp() clear of underflow, whose slow path would hide all else.
  explicit arrays(std::size_t size)
      : x(random_values(size, 10, 40, 1)), y(random_values(size, 10, 40, 2)),
        z(random_values(size, 0.25f, 10, 3)), first_result(size), second_result(size) {}

  static std::vector<float> random_values(std::size_t size, float low, float high, unsigned seed) {
    std::mt19937 engine(seed);
    std::uniform_real_distribution<float> distribution(low, high);
    std::vector<float> values(size);
    std::ranges::generate(values, [&] { return distribution(engine); });
    return values;
  }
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

struct workload {
  std::string name;
  arrays data;
  runner with_kcc, with_baseline;
  bool (*is_right)(const arrays &, std::size_t);
  std::string baseline = "openmp";
};

bool gives_right_results(workload &work, runner run) {
  std::ranges::fill(work.data.first_result, NAN);
  std::ranges::fill(work.data.second_result, NAN);
  run(work.data);
  for (std::size_t i = 0; i < work.data.x.size(); ++i)
    if (!work.is_right(work.data, i))
      return false;
  return true;
}

void time_round(benchmark::State &state, arrays &data, runner run) {
  // Idle workers spin for a while, on the cores that the other side is about to use.
  with_openmp::rest();
  std::this_thread::sleep_for(std::chrono::milliseconds(30));
  run(data);
  for ([[maybe_unused]] auto iteration : state)
    run(data);
}

/// Shows the medians, and remembers them.
struct median_reporter : benchmark::ConsoleReporter {
  std::map<std::string, double> microseconds;

  median_reporter() : ConsoleReporter(OO_None) {}

  void ReportRuns(const std::vector<Run> &runs) override {
    for (const Run &run : runs)
      if (run.aggregate_name == "median")
        microseconds[run.run_name.function_name] = run.GetAdjustedRealTime();
    ConsoleReporter::ReportRuns(runs);
  }
};

void print_ratios(const std::vector<workload> &workloads, std::map<std::string, double> medians) {
  std::printf("\nMedians of %d rounds on %s\n%-24s %12s %12s %12s  %s\n", rounds,
              std::string(kcc::current_device().name()).c_str(), "workload", "kcc, us",
              "baseline, us", "ratio", "baseline");
  for (const workload &work : workloads) {
    double ours = medians[work.name + "/kcc"], theirs = medians[work.name + "/" + work.baseline];
    if (ours > 0 && theirs > 0)
      std::printf("%-24s %12.1f %12.1f %12.2f  %s\n", work.name.c_str(), ours, theirs,
                  ours / theirs, work.baseline.c_str());
  }
}

std::vector<workload> make_workloads() {
  std::vector<workload> workloads;
  // One size that fits in the last-level cache, and one that does not.
  for (std::size_t mebi : {1, 16}) {
    std::string size = "/" + std::to_string(mebi) + "Mi";
    workloads.push_back({"triad" + size, arrays(mebi << 20), run_triad<with_kcc::triad>,
                         run_triad<with_openmp::triad>, triad_is_right});
    workloads.push_back({"black_scholes" + size, arrays(mebi << 20),
                         run_black_scholes<with_kcc::black_scholes>,
                         run_black_scholes<with_openmp::black_scholes>, black_scholes_is_right});
  }
  constexpr runner as_expression = run_five_operators<five_operators::as_expression>;
  workloads.push_back({"array_vs_kernel/16Mi", arrays(16 << 20), as_expression,
                       run_five_operators<five_operators::as_kernel>, five_operators_is_right,
                       "kernel"});
  workloads.push_back({"array_vs_eigen/16Mi", arrays(16 << 20), as_expression,
                       run_five_operators<five_operators::with_eigen>, five_operators_is_right,
                       "eigen"});
  return workloads;
}

bool check_and_register(workload &work, const std::string &side, runner run) {
  std::string name = work.name + "/" + side;
  if (!gives_right_results(work, run)) {
    std::fprintf(stderr, "%s gives wrong results\n", name.c_str());
    return false;
  }
  benchmark::RegisterBenchmark(name.c_str(), time_round, std::ref(work.data), run)
      ->UseRealTime()
      ->Unit(benchmark::kMicrosecond)
      ->MinTime(seconds_per_round)
      ->Repetitions(rounds)
      ->DisplayAggregatesOnly();
  return true;
}

} // namespace
} // namespace bench

int main(int argc, char **argv) {
  setenv("KCC_DEVICE", "cpu", /*overwrite=*/1);
  std::string interleave = "--benchmark_enable_random_interleaving";
  std::vector<char *> arguments(argv, argv + argc);
  arguments.insert(arguments.begin() + 1, interleave.data());
  int count = static_cast<int>(arguments.size());
  benchmark::Initialize(&count, arguments.data());
  if (benchmark::ReportUnrecognizedArguments(count, arguments.data()))
    return EXIT_FAILURE;

  std::vector<bench::workload> workloads = bench::make_workloads();
  for (bench::workload &work : workloads)
    if (!bench::check_and_register(work, "kcc", work.with_kcc) ||
        !bench::check_and_register(work, work.baseline, work.with_baseline))
      return EXIT_FAILURE;

  bench::median_reporter reporter;
  benchmark::RunSpecifiedBenchmarks(&reporter);
  bench::print_ratios(workloads, reporter.microseconds);
}
