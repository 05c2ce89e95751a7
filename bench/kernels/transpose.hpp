#pragma once

#include <span>

namespace bench {

/// A block of `transpose_tile` x `transpose_rows` threads moves one square tile.
inline constexpr unsigned transpose_tile = 32, transpose_rows = 8;

namespace with_kcc {
/// The matrices are square, and `order` is a multiple of the tile.
void transpose(unsigned order, std::span<const float> in, std::span<float> out);
} // namespace with_kcc

} // namespace bench
