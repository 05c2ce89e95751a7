#include "bench/kernels/tree_reduction.hpp"
#include "bench/cpu/workloads.hpp"

#include <numeric>

namespace bench {
namespace {

constexpr unsigned block = reduction_block;

/// The kernel's tree, each level as a loop. The first level reads the values where they are.
template <unsigned Count = block> float sum_by_levels(const float *values) {
  if constexpr (Count == 1) {
    return values[0];
  } else {
    float partial[Count / 2];
#pragma unroll
    for (unsigned t = 0; t < Count / 2; ++t)
      partial[t] = values[t] + values[t + Count / 2];
    return sum_by_levels<Count / 2>(partial);
  }
}

float sum_in_lanes(const float *values) {
  float sum = 0;
#pragma omp simd reduction(+ : sum)
  for (unsigned t = 0; t < block; ++t)
    sum += values[t];
  return sum;
}

template <auto Sum> void by_blocks(std::span<const float> values, std::span<float> sums) {
#pragma omp parallel for schedule(static) firstprivate(values, sums)
  for (std::size_t k = 0; k < sums.size(); ++k)
    sums[k] = Sum(&values[k * block]);
}

} // namespace

result workloads::tree_reduction(contest &race) {
  const std::size_t size = race.scaled(16'000'000, 1, block);
  const array<float> values = whole_numbers(size, 1);
  const array<float> expected = tabulate(size / block, [&](std::size_t k) {
    return std::accumulate(&values[k * block], &values[k * block] + block, 0.0f);
  });
  array<float> sums(size / block);

  race.add_kcc([&] { with_kcc::tree_reduction(values, sums); });
  race.add_openmp("levels as loops", [&] { by_blocks<sum_by_levels<>>(values, sums); });
  race.add_openmp("simd reduction", [&] { by_blocks<sum_in_lanes>(values, sums); });
  race.add_opencl({"tree_reduction", {values, sums}, {size}, {block}, {{"BLOCK", block}}});
  return race.run(counted(size, "floats"), size, writes(sums, expected));
}

} // namespace bench
