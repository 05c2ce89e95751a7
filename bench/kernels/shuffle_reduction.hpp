#pragma once

#include <span>

namespace bench::with_kcc {

/// Adds the sum of the values to `total[0]`.
void shuffle_reduction(std::span<const float> values, std::span<float> total);

} // namespace bench::with_kcc
