#include "bench/kernels/histogram.hpp"
#include "bench/cpu/workloads.hpp"

namespace bench {
namespace {

constexpr std::size_t opencl_blocks = 256;

/// With several tables for each thread, equal neighbours do not wait for each other's store.
template <std::size_t Tables>
void private_bins(std::span<const std::uint8_t> bytes, std::span<unsigned> counts) {
#pragma omp parallel firstprivate(bytes, counts)
  {
    unsigned bins[Tables][histogram_bins] = {};
#pragma omp for schedule(static) nowait
    for (std::size_t i = 0; i < bytes.size(); i += Tables)
      for (std::size_t table = 0; table < Tables; ++table)
        ++bins[table][bytes[i + table]];
#pragma omp critical
    for (const auto &table : bins)
      for (unsigned bin = 0; bin < histogram_bins; ++bin)
        counts[bin] += table[bin];
  }
}

} // namespace

result workloads::histogram(contest &race) {
  const std::size_t size = race.scaled(16'000'000, 1, opencl_blocks * histogram_bins);
  const array<std::uint8_t> bytes = tabulate(
      size, [](std::size_t i) -> std::uint8_t { return random_between(0, histogram_bins, 1, i); });
  array<unsigned> expected(histogram_bins), counts(histogram_bins);
  for (const std::uint8_t byte : bytes)
    ++expected[byte];

  race.add_kcc([&] { with_kcc::histogram(bytes, counts); });
  race.add_openmp("1 private table", [&] { private_bins<1>(bytes, counts); });
  race.add_openmp("4 private tables", [&] { private_bins<4>(bytes, counts); });
  race.add_opencl({"histogram",
                   {size, bytes, counts},
                   {opencl_blocks * histogram_bins},
                   {histogram_bins},
                   {{"BINS", histogram_bins}}});
  return race.run(counted(size, "bytes"), size, accumulates(counts, expected));
}

} // namespace bench
