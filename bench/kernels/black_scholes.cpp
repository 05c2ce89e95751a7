#include "black_scholes.hpp"

#include <kcc/kcc.hpp>

namespace bench::with_kcc {

[[kernel]] void black_scholes(option_terms terms, std::span<float> call, std::span<float> put) {
  for (auto i : kcc::grid(call.size())) {
    const prices result = price_option(terms.spot[i], terms.strike[i], terms.years[i]);
    call[i] = result.call;
    put[i] = result.put;
  }
}

} // namespace bench::with_kcc
