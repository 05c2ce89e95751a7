#include "bench/kernels/stencil.hpp"
#include "bench/cpu/workloads.hpp"

namespace bench {
namespace {

void simd_rows(std::size_t side, const float *in, float *out) {
#pragma omp parallel for schedule(static) firstprivate(side, in, out)
  for (std::size_t i = 0; i < side; ++i) {
    const float *row = in + i * side;
    float *result = out + i * side;
    if (i == 0 || i == side - 1) {
      std::copy_n(row, side, result);
      continue;
    }
    const float *north = row - side, *south = row + side;
    result[0] = row[0];
#pragma omp simd
    for (std::size_t j = 1; j < side - 1; ++j)
      result[j] = diffuse(row[j], north[j], south[j], row[j - 1], row[j + 1]);
    result[side - 1] = row[side - 1];
  }
}

} // namespace

result workloads::stencil(contest &race) {
  const std::size_t side = race.scaled(2848, 2, 32), size = side * side;
  const array<float> in = whole_numbers(size, 1);
  const array<float> expected = tabulate(size, [&](std::size_t k) {
    const bool inside = k >= side && k < size - side && k % side != 0 && k % side != side - 1;
    return inside ? in[k] / 2 + (in[k - side] + in[k + side] + in[k - 1] + in[k + 1]) / 8 : in[k];
  });
  array<float> out(size);

  race.add_kcc([&] { with_kcc::stencil(side, side, in, out); });
  race.add_openmp("simd rows", [&] { simd_rows(side, in.data(), out.data()); });
  race.add_opencl({"stencil", {in, out}, {side, side}});
  return race.run(squared(side), size, writes(out, expected));
}

} // namespace bench
