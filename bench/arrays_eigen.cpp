#include "workloads.hpp"

#include <Eigen/Core>
#include <omp.h>

namespace bench::five_operators {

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

} // namespace bench::five_operators
