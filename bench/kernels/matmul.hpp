#pragma once

#include <span>

namespace bench {

inline constexpr unsigned matmul_tile = 16;

namespace with_kcc {
/// c = a b. The matrices are square, and `order` is a multiple of the tile.
void matmul(unsigned order, std::span<const float> a, std::span<const float> b, std::span<float> c);
} // namespace with_kcc

} // namespace bench
