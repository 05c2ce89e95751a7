#include "black_scholes.hpp"

#include <kcc/kcc.hpp>

namespace bench::with_kcc {

struct standard_math {
  static float sqrt(float x) { return std::sqrt(x); }
  static float exp(float x) { return std::exp(x); }
  static float log(float x) { return std::log(x); }
};

[[kernel]] void triad(float s, std::span<const float> b, std::span<const float> c,
                      std::span<float> a) {
  for (auto i : kcc::grid(a.size()))
    a[i] = b[i] + s * c[i];
}

[[kernel]] void black_scholes(option_terms terms, std::span<float> call, std::span<float> put) {
  for (auto i : kcc::grid(call.size())) {
    prices result = price_option<standard_math>(terms.spot[i], terms.strike[i], terms.years[i]);
    call[i] = result.call;
    put[i] = result.put;
  }
}

} // namespace bench::with_kcc
