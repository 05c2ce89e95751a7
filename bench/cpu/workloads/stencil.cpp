#include "bench/kernels/stencil.hpp"
#include "bench/cpu/simd.hpp"
#include "bench/cpu/workloads.hpp"

namespace bench {
namespace {

void diffuse_between(std::size_t first, std::size_t last, std::size_t side, const float *row,
                     float *result) {
  const float *north = row - side, *south = row + side;
#pragma omp simd
  for (std::size_t j = first; j < last; ++j)
    result[j] = diffuse(row[j], north[j], south[j], row[j - 1], row[j + 1]);
}

void simd_row(std::size_t side, const float *row, float *result) {
  diffuse_between(1, side - 1, side, row, result);
}

/// The cache lines at the ends, which have the border, are written as usual.
void streaming_row(std::size_t side, const float *row, float *result) {
  constexpr std::size_t line = 16;
  diffuse_between(1, line, side, row, result);
  for (std::size_t j = line; j < side - line; j += lanes) {
    float values[lanes];
    diffuse_between(0, lanes, side, row + j, values);
    stream(result + j, load<lanes>(values));
  }
  diffuse_between(side - line, side - 1, side, row, result);
}

template <auto DiffuseRow> void by_rows(std::size_t side, const float *in, float *out) {
#pragma omp parallel for schedule(static) firstprivate(side, in, out)
  for (std::size_t i = 0; i < side; ++i) {
    const float *row = in + i * side;
    float *result = out + i * side;
    if (i == 0 || i == side - 1) {
      std::copy_n(row, side, result);
      continue;
    }
    result[0] = row[0];
    DiffuseRow(side, row, result);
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
  race.add_openmp("simd rows", [&] { by_rows<simd_row>(side, in.data(), out.data()); });
  race.add_openmp("streaming stores", [&] { by_rows<streaming_row>(side, in.data(), out.data()); });
  race.add_opencl({"stencil", {in, out}, {side, side}});
  return race.run(squared(side), size, writes(out, expected));
}

} // namespace bench
