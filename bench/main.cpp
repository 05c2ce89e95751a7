// Times each workload with kcc's CPU device and with a baseline, in turns, and prints the ratios.

#include "comparison.hpp"
#include "workloads.hpp"

#include <benchmark/benchmark.h>
#include <kcc/kcc.hpp>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <map>
#include <string>
#include <thread>
#include <vector>

namespace bench {
namespace {

constexpr int rounds = 9;
constexpr double seconds_per_round = 0.1;

void time_round(benchmark::State &state, const std::function<void()> &run) {
  // Idle workers spin for a while, on the cores that the other side is about to use.
  with_openmp::rest();
  std::this_thread::sleep_for(std::chrono::milliseconds(30));
  run();
  for ([[maybe_unused]] auto iteration : state)
    run();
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

void print_ratios(const std::vector<comparison> &workloads, std::map<std::string, double> medians) {
  std::printf("\nMedians of %d rounds on %s\n%-24s %12s %12s %12s  %s\n", rounds,
              std::string(kcc::current_device().name()).c_str(), "workload", "kcc, us",
              "baseline, us", "ratio", "baseline");
  for (const comparison &work : workloads) {
    double ours = medians[work.name + "/kcc"], theirs = medians[work.name + "/" + work.baseline];
    if (ours > 0 && theirs > 0)
      std::printf("%-24s %12.1f %12.1f %12.2f  %s\n", work.name.c_str(), ours, theirs,
                  ours / theirs, work.baseline.c_str());
  }
}

bool check_and_register(const comparison &work, const std::string &side,
                        const std::function<void()> &run) {
  std::string name = work.name + "/" + side;
  if (!work.gives_right_results(run)) {
    std::fprintf(stderr, "%s gives wrong results\n", name.c_str());
    return false;
  }
  benchmark::RegisterBenchmark(name.c_str(), time_round, run)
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

  std::vector<bench::comparison> workloads = bench::loop_comparisons();
  std::ranges::move(bench::block_comparisons(), std::back_inserter(workloads));
  for (const bench::comparison &work : workloads)
    if (!bench::check_and_register(work, "kcc", work.with_kcc) ||
        !bench::check_and_register(work, work.baseline, work.with_baseline))
      return EXIT_FAILURE;

  bench::median_reporter reporter;
  benchmark::RunSpecifiedBenchmarks(&reporter);
  bench::print_ratios(workloads, reporter.microseconds);
}
