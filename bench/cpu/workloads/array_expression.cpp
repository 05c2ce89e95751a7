#include "bench/cpu/array_kernels.hpp"
#include "bench/cpu/workloads.hpp"

#include <Eigen/Core>
#include <omp.h>

namespace bench {
namespace {

using five_operators::input;

/// Eigen evaluates an array expression on one thread, so each thread gets its own part.
void with_eigen(input a, input b, input c, std::span<float> out) {
#pragma omp parallel
  {
    const std::size_t thread = omp_get_thread_num(), threads = omp_get_num_threads();
    const std::size_t first = out.size() * thread / threads;
    const Eigen::Index count = out.size() * (thread + 1) / threads - first;
    const Eigen::Map<const Eigen::ArrayXf> x(&a[first], count), y(&b[first], count),
        z(&c[first], count);
    Eigen::Map<Eigen::ArrayXf>(&out[first], count) = (x + y) * (x - z) + y * 0.5f;
  }
}

} // namespace

result workloads::array_expression(contest &race) {
  const std::size_t size = race.scaled(4'000'000, 1, 1024);
  const array<float> a = whole_numbers(size, 1), b = whole_numbers(size, 2),
                     c = whole_numbers(size, 3);
  const array<float> expected =
      tabulate(size, [&](std::size_t i) { return (a[i] + b[i]) * (a[i] - c[i]) + b[i] / 2; });
  array<float> out(size);

  race.add_kcc([&] { five_operators::as_expression(a, b, c, out); });
  race.add("Kernel", "", [&] { five_operators::as_kernel(a, b, c, out); });
  race.add("Eigen", "", [&] { with_eigen(a, b, c, out); });
  return race.run(counted(size, "floats"), size, writes(out, expected));
}

} // namespace bench
