#pragma once

#include <span>

namespace bench {

inline constexpr unsigned reduction_block = 256;

namespace with_kcc {
/// One sum for each whole block of values.
void tree_reduction(std::span<const float> values, std::span<float> sums);
} // namespace with_kcc

} // namespace bench
