// The workloads with barriers. kcc and OpenCL run the same algorithms in blocks of the same shape.
#pragma once

#include <span>

namespace bench {

inline constexpr unsigned reduction_block = 256;
inline constexpr unsigned tile = 16;

namespace with_kcc {
/// One sum for each block of values.
void tree_reduction(std::span<const float> values, std::span<float> sums);
/// The matrices are square, and `order` is a multiple of the tile.
void tiled_product(int order, std::span<const float> a, std::span<const float> b,
                   std::span<float> c);
} // namespace with_kcc

} // namespace bench
