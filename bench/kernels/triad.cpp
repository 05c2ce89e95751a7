#include "triad.hpp"

#include <kcc/kcc.hpp>

namespace bench::with_kcc {

[[kernel]] void triad(float s, std::span<const float> b, std::span<const float> c,
                      std::span<float> a) {
  for (auto i : kcc::grid(a.size()))
    a[i] = b[i] + s * c[i];
}

} // namespace bench::with_kcc
