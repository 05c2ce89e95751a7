// Each workload twice: with kcc, and as the baseline that it must keep up with.
#pragma once

#include <span>

namespace bench {

inline constexpr float interest_rate = 0.02f;
inline constexpr float volatility = 0.3f;

struct option_terms {
  std::span<const float> spot, strike, years;
};

namespace with_kcc {
void triad(float s, std::span<const float> b, std::span<const float> c, std::span<float> a);
void black_scholes(option_terms terms, std::span<float> call, std::span<float> put);
} // namespace with_kcc

namespace with_openmp {
void triad(float s, std::span<const float> b, std::span<const float> c, std::span<float> a);
void black_scholes(option_terms terms, std::span<float> call, std::span<float> put);
/// Stops the workers from spinning until the next parallel loop.
void rest();
} // namespace with_openmp

/// out = (a + b) * (a - c) + b * 0.5, in three ways.
namespace five_operators {
using input = std::span<const float>;
void as_expression(input a, input b, input c, std::span<float> out);
void as_kernel(input a, input b, input c, std::span<float> out);
void with_eigen(input a, input b, input c, std::span<float> out);
} // namespace five_operators

} // namespace bench
