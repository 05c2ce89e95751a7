#include "bench/kernels/triad.hpp"
#include "bench/cpu/simd.hpp"
#include "bench/cpu/workloads.hpp"

namespace bench {
namespace {

void simd_loop(std::size_t size, float s, const float *b, const float *c, float *a) {
#pragma omp parallel for simd schedule(static) firstprivate(s, a, b, c)
  for (std::size_t i = 0; i < size; ++i)
    a[i] = b[i] + s * c[i];
}

void streaming(std::size_t size, float s, const float *b, const float *c, float *a) {
#pragma omp parallel for schedule(static) firstprivate(s, a, b, c)
  for (std::size_t i = 0; i < size; i += lanes)
    stream(a + i, load<lanes>(b + i) + s * load<lanes>(c + i));
}

} // namespace

result workloads::triad(contest &race) {
  const std::size_t size = race.scaled(8'000'000, 1, 1024);
  const float s = 3;
  const array<float> b = whole_numbers(size, 1), c = whole_numbers(size, 2);
  const array<float> expected = tabulate(size, [&](std::size_t i) { return b[i] + s * c[i]; });
  array<float> a(size);

  race.add_kcc([&] { with_kcc::triad(s, b, c, a); });
  race.add_openmp("simd loop", [&] { simd_loop(size, s, b.data(), c.data(), a.data()); });
  race.add_openmp("streaming stores", [&] { streaming(size, s, b.data(), c.data(), a.data()); });
  race.add_opencl({"triad", {s, b, c, a}, {size}});
  return race.run(counted(size, "floats"), size, writes(a, expected));
}

} // namespace bench
