// flags: --math=uniform
#include <cmath>

[[kernel]] void bessel(double *X) {
  X[0] = j0(X[0]); // expected-error {{'j0' has no version under this --math profile}}
  X[1] = std::cos(X[1]);
}
