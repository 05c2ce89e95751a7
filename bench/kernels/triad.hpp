#pragma once

#include <span>

namespace bench::with_kcc {

/// a = b + s * c
void triad(float s, std::span<const float> b, std::span<const float> c, std::span<float> a);

} // namespace bench::with_kcc
