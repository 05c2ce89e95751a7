#include "saxpy.hpp"

#include <cstdio>
#include <vector>

int main() {
  const std::vector<float> x{1, 2, 3};
  std::vector<float> y{10, 20, 30};
  saxpy(2, x, y);
  std::printf("%g %g %g\n", y[0], y[1], y[2]);
}
