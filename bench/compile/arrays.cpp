// A small program with array expressions, each of which instantiates kernels.
#include <kcc/array.hpp>

#include <cstdio>

int main() {
  kcc::array<float, 2> a({512, 512}), b({512, 512});
  a = kcc::exp(b) + 1;
  b = kcc::where(a > 1, a * a, -a);
  std::printf("%g\n", kcc::sum(a * b));
}
