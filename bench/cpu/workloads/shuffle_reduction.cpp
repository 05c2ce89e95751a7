#include "bench/kernels/shuffle_reduction.hpp"
#include "bench/cpu/simd.hpp"
#include "bench/cpu/workloads.hpp"

#include <numeric>

namespace bench {
namespace {

constexpr std::size_t opencl_block = 256, opencl_values_per_thread = 16;

template <int Width> void simd_reduction(std::span<const float> values, std::span<float> total) {
  float sum = 0;
#pragma omp parallel for simd simdlen(Width) schedule(static) reduction(+ : sum)                   \
    firstprivate(values)
  for (std::size_t i = 0; i < values.size(); ++i)
    sum += values[i];
  total[0] += sum;
}

} // namespace

result workloads::shuffle_reduction(contest &race) {
  const std::size_t size = race.scaled(16'000'000, 1, opencl_block * opencl_values_per_thread);
  const array<float> values = whole_numbers(size, 1);
  const array<float> expected{std::accumulate(values.begin(), values.end(), 0.0f)};
  array<float> total(1);

  race.add_kcc([&] { with_kcc::shuffle_reduction(values, total); });
  race.add_openmp("simd reduction", [&] { simd_reduction<4 * lanes>(values, total); });
  race.add_opencl({"shuffle_reduction",
                   {values, total},
                   {size / opencl_values_per_thread},
                   {opencl_block},
                   {{"BLOCK", opencl_block}, {"EACH", opencl_values_per_thread}}});
  return race.run(counted(size, "floats"), size, accumulates(total, expected));
}

} // namespace bench
