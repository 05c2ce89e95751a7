#include "black_scholes.hpp"

#include <omp.h>

namespace bench::with_openmp {

/// The functions of <cmath> may set errno, which would keep the loop scalar and easy to beat.
struct errno_free_math {
  static float sqrt(float x) { return __builtin_elementwise_sqrt(x); }
  static float exp(float x) { return __builtin_elementwise_exp(x); }
  static float log(float x) { return __builtin_elementwise_log(x); }
};

void triad(float s, std::span<const float> b, std::span<const float> c, std::span<float> a) {
#pragma omp parallel for simd schedule(static) firstprivate(s, a, b, c)
  for (std::size_t i = 0; i < a.size(); ++i)
    a[i] = b[i] + s * c[i];
}

void black_scholes(option_terms terms, std::span<float> call, std::span<float> put) {
#pragma omp parallel for simd schedule(static) firstprivate(terms, call, put)
  for (std::size_t i = 0; i < call.size(); ++i) {
    prices result = price_option<errno_free_math>(terms.spot[i], terms.strike[i], terms.years[i]);
    call[i] = result.call;
    put[i] = result.put;
  }
}

void rest() { omp_pause_resource_all(omp_pause_soft); }

} // namespace bench::with_openmp
