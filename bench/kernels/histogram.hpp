#pragma once

#include <cstdint>
#include <span>

namespace bench {

inline constexpr unsigned histogram_bins = 256;

namespace with_kcc {
/// Adds the number of bytes of each value to `counts`.
void histogram(std::span<const std::uint8_t> bytes, std::span<unsigned> counts);
} // namespace with_kcc

} // namespace bench
