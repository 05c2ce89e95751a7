// Times the kernels of kernels/ against plain OpenMP and ISPC, and prints a Markdown table.
//
//   kcc_wide_bench [--scale=X] [KERNEL]...
#include "../cpu/contest.hpp"
#include "workspace.hpp"

#include <cstdio>
#include <cstdlib>
#include <set>

namespace bench::wide {
namespace {

result measure(const std::string &kernel, double scale) {
  workspace memory(scale);
  contest race({.rounds = 7, .seconds_per_turn = 0.015, .with_opencl = false}, scale);
  workspace::values wanted;
  for (const entrant &each : entrants()) {
    if (each.kernel != kernel)
      continue;
    memory.rewind();
    const action run = each.prepare(memory);
    race.add(each.side, each.variant, run);
    if (each.side == "OpenMP")
      wanted = memory.results_of(run);
  }
  return race.run("", scale,
                  [&](const action &run) { return memory.agree(memory.results_of(run), wanted); });
}

class summary {
public:
  void add(const std::string &kernel, double ratio) {
    logarithms_ += std::log(ratio), ++count_;
    worst_ = std::max(worst_, {ratio, kernel});
  }
  void print(const char *what) const {
    std::printf("kcc over %s: geometric mean %.2f, worst %.2f (%s).\n", what,
                std::exp(logarithms_ / count_), worst_.first, worst_.second.c_str());
  }

private:
  double logarithms_ = 0, count_ = 0;
  std::pair<double, std::string> worst_;
};

bool compare(const std::set<std::string> &kernels, double scale) {
  std::printf("| Kernel | kcc, us | OpenMP, us | ISPC, us | Over the best | Over no SIMD |\n"
              "|---|---:|---:|---:|---:|---:|\n");
  summary over_peers, over_scalar;
  bool all_agree = true;
  for (const std::string &kernel : kernels) {
    try {
      const result measured = measure(kernel, scale);
      const auto time_of = [&](const char *side) {
        return measured.best(side) ? 1e6 * measured.best(side)->seconds : NAN;
      };
      const double ours = time_of("kcc"), best = std::fmin(time_of("OpenMP"), time_of("ISPC"));
      std::printf("| %s | %.0f | %.0f | %.0f | %.2f | %.2f |\n", kernel.c_str(), ours,
                  time_of("OpenMP"), time_of("ISPC"), ours / best, ours / time_of("scalar"));
      over_peers.add(kernel, ours / best);
      over_scalar.add(kernel, ours / time_of("scalar"));
    } catch (const std::exception &problem) {
      std::printf("| %s | %s |\n", kernel.c_str(), problem.what());
      all_agree = false;
    }
    std::fflush(stdout);
  }
  const bool has_ispc = std::ranges::count(entrants(), "ISPC", &entrant::side) != 0;
  std::printf("\n");
  over_peers.print(has_ispc ? "the best of OpenMP and ISPC"
                            : "OpenMP alone, as ispc was not found");
  over_scalar.print("its own --cpu-simd=never");
  return all_agree;
}

} // namespace
} // namespace bench::wide

int main(int argc, char **argv) {
  setenv("KCC_DEVICE", "cpu", /*overwrite=*/1);
  std::set<std::string> all, chosen;
  for (const bench::wide::entrant &each : bench::wide::entrants())
    all.insert(each.kernel);
  double scale = 1;
  for (const std::string word : std::span(argv, argc).subspan(1)) {
    constexpr std::string_view flag = "--scale=";
    if (all.contains(word)) {
      chosen.insert(word);
      continue;
    }
    scale = word.starts_with(flag) ? std::strtod(word.c_str() + flag.size(), nullptr) : 0;
    if (!(scale > 0)) {
      std::fprintf(stderr, "'%s' is neither --scale=X nor a kernel's name\n", word.c_str());
      return EXIT_FAILURE;
    }
  }
  return bench::wide::compare(chosen.empty() ? all : chosen, scale) ? EXIT_SUCCESS : EXIT_FAILURE;
}
