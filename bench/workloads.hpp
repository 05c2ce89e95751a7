// Each workload twice: as a kcc kernel, and as the OpenMP loop that it must keep up with.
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

} // namespace bench
