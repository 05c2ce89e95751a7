#include <cmath>

[[kernel]] void slow(float *X, int N) {
  X[0] = X[1] * 0.5;        // expected-warning {{this literal turns float arithmetic into double}}
  X[1] -= 1.0 / 3;          // expected-warning {{this literal}}
  X[2] = std::pow(X[2], 2); // expected-warning {{this integer exponent}}
  X[3] = std::fmax(X[3], 0.0); // expected-warning {{this literal}}
  X[4] = X[4] < 0.1;           // expected-warning {{this literal}}
}

[[kernel]] void fine(float *X, double *D, int N) {
  X[0] = 0.1;
  X[1] = X[1] * 0.5F + 2 * X[2] + std::pow(X[2], 2.F) + std::ldexp(X[3], N);
  X[2] = X[2] < 0.5;
  D[0] =
      D[0] * 0.1 + N * 0.1 + static_cast<double>(X[0]) * 0.1 + X[0] * D[1] * 0.1 + std::pow(N, 2);
}
float onHost(float X) { return X * 0.5; }
