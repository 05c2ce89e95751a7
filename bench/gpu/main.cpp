// Checks each benchmark kernel against its CUDA twin and, on a real GPU, times them.
//
//   kcc_gpu_bench TWINS    where TWINS is twins.cu as PTX or as a cubin
#include "../../tests/gpusim/queries.hpp"
#include "../kernels/triad.hpp"
#include "../turns.hpp"
#include "workloads.hpp"
#include <bit>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <sstream>

namespace bench::gpu {
namespace {

times race(const action &ours, const action &theirs, const action &settle = [] {}) {
  return in_turns(is_simulated() ? 1 : 31, ours, theirs, settle);
}

/// Bytes read and written each second by the driver's own copy.
double copy_bandwidth() {
  const std::size_t bytes = is_simulated() ? 1 << 10 : 1 << 29;
  kcc::buffer<char> from(bytes), to(bytes);
  const driver_function<void *, const void *, std::size_t, void *> copy("cuMemcpyDtoDAsync_v2");
  const action once = [&] {
    copy(to.data(), from.data(), bytes, nullptr);
    wait_for(nullptr);
  };
  return 2.0 * bytes / race(once, once).ours;
}

/// What the host spends on one small launch into a stream.
times launch_cost(twin bare) {
  constexpr unsigned elements = 1024;
  const int batch = is_simulated() ? 2 : 200; // Few enough that the driver's queue never fills.
  kcc::buffer<float> a(elements), b(elements), c(elements);
  CUstream_st *native = nullptr;
  driver_function<CUstream_st **, unsigned>("cuStreamCreate")(&native, 1);
  kcc::stream stream(native);
  const times total = race(
      [&] {
        for (int i = 0; i < batch; ++i)
          kcc::launch({.grid = 1, .block = elements / 4, .stream = &stream}, with_kcc::triad, 3, b,
                      c, a);
      },
      [&] {
        for (int i = 0; i < batch; ++i)
          bare.submit(native, 1, elements / 4, 3.f, elements / 4, b.data(), c.data(), a.data());
      },
      [&] { stream.synchronize(); });
  return {total.ours / batch, total.theirs / batch};
}

using counts = std::array<std::size_t, 6>;

/// Runs `work`, and gives what the simulator has counted for it. A real GPU gives zeros.
counts counts_of(const action &work) {
  GpusimCosts before{}, after{};
  const auto ask = reinterpret_cast<decltype(&gpusimCosts)>(driver_symbol("gpusimCosts"));
  if (ask)
    ask(&before);
  work();
  if (ask)
    ask(&after);
  counts spent = std::bit_cast<counts>(after);
  std::ranges::transform(spent, std::bit_cast<counts>(before), spent.begin(), std::minus());
  return spent;
}

/// Gives the number of wrong results. The simulator goes through the timed code as well, so that
/// it is tested, but its times are never shown.
int compare(const twins &module) {
  const bool shows_times = !is_simulated();
  const double bandwidth = copy_bandwidth();
  if (shows_times)
    std::printf("| Kernel | Result | ms | Twin's ms | Ratio | Share of copy bandwidth |\n"
                "|---|---|---:|---:|---:|---:|\n");
  else
    std::printf(
        "This GPU is simulated: results are checked at small sizes, and no time is "
        "shown. Each count is kcc's over the twin's.\n\n| Kernel | Result | Warp instructions "
        "| Sectors | Bank conflicts | Barriers | Colliding atomics | Local accesses |\n"
        "|---|---|---:|---:|---:|---:|---:|---:|\n");
  int wrong = 0;
  std::vector all(workloads().begin(), workloads().end());
  all.insert(all.end(), library_workloads().begin(), library_workloads().end());
  all.insert(all.end(), everyday_workloads().begin(), everyday_workloads().end());
  std::array<double, 2> products{1, 1}, worst{};
  for (const auto &[name, prepare] : all) {
    const contest both = prepare(module[name], is_simulated());
    const counts of_ours = counts_of(both.ours), of_theirs = counts_of(both.theirs);
    const bool agree = both.agree();
    wrong += agree ? 0 : 1;
    std::printf("| %s | %s |", name, agree ? "agrees" : "WRONG");
    if (const auto [ours, theirs] = race(both.ours, both.theirs); shows_times) {
      std::printf(" %.3f | %.3f | %.2f |", 1e3 * ours, 1e3 * theirs, ours / theirs);
      if (both.bytes != 0)
        std::printf(" %.0f%%", 100 * both.bytes / ours / bandwidth);
      std::printf(" |");
    } else {
      for (std::size_t kind = 0; kind < of_ours.size(); ++kind)
        std::printf(" %zu / %zu |", of_ours[kind], of_theirs[kind]);
      for (const std::size_t kind : {0, 1}) {
        const double ratio =
            static_cast<double>(of_ours[kind]) / static_cast<double>(of_theirs[kind]);
        products[kind] *= ratio;
        worst[kind] = std::max(worst[kind], ratio);
      }
    }
    std::printf("\n");
  }
  if (const double root = 1.0 / static_cast<double>(all.size()); !shows_times)
    std::printf(
        "\nWarp instructions: geometric mean %.2f, worst %.2f. Sectors: %.2f, worst %.2f.\n",
        std::pow(products[0], root), worst[0], std::pow(products[1], root), worst[1]);
  if (const auto [ours, bare] = launch_cost(module["triad"]); shows_times)
    std::printf("\nCopy bandwidth: %.0f GB/s.\n"
                "A warm launch: %.2f us, against %.2f us for a bare cuLaunchKernel.\n"
                "Targets: each ratio at most 1.05, triad at 90%% of the bandwidth or more, and a "
                "launch within 1 us.\n",
                bandwidth / 1e9, 1e6 * ours, 1e6 * bare);
  return wrong;
}

} // namespace
} // namespace bench::gpu

int main(int count, char **words) {
  std::ostringstream image;
  if (count != 2 || !(image << std::ifstream(words[1], std::ios::binary).rdbuf())) {
    std::fprintf(stderr, "usage: %s TWINS, a file with twins.cu as PTX or as a cubin\n", words[0]);
    return 2;
  }
  try {
    const kcc::device first = kcc::devices().front();
    if (!first.is_gpu()) {
      constexpr int skipped = 77;
      std::printf("Skipped: there is no GPU.\n");
      return skipped;
    }
    kcc::set_device(first);
    std::printf("Device: %s\n", std::string(first.name()).c_str());
    return bench::gpu::compare(bench::gpu::twins(image.str())) == 0 ? 0 : 1;
  } catch (const std::exception &problem) {
    std::fprintf(stderr, "%s\n", problem.what());
    return 1;
  }
}
