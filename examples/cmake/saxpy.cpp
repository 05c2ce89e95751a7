#include "saxpy.hpp"

#include <kcc/kcc.hpp>

[[kernel]] void saxpy(float a, std::span<const float> x, std::span<float> y) {
  for (auto i : kcc::grid(y.size()))
    y[i] += a * x[i];
}
