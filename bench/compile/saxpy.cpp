// A small program, whose compile time is mostly that of its headers.
#include <kcc/kcc.hpp>

#include <cstdio>
#include <span>
#include <vector>

[[kernel]] void saxpy(float a, std::span<const float> x, std::span<float> y) {
  for (auto i : kcc::grid(y.size()))
    y[i] += a * x[i];
}

int main() {
  std::vector<float> x(1 << 20, 1.f), y(1 << 20, 2.f);
  saxpy(3.f, x, y);
  std::printf("%g\n", y[0]);
}
