#include <cstddef>

[[kernel]] void variable(double *P) {
  long double Sum = P[0]; // expected-error {{'long double' does not exist on the device}}
  P[1] = Sum + Sum;
}
[[kernel]] void literal(double *P) { *P = *P * 0.1L; }           // expected-error {{long double}}
[[kernel]] void measure(double *P) { *P = sizeof(long double); } // expected-error {{long double}}

constexpr double Third = 1.0L / 3;
[[kernel]] void fine(double *P) { *P = Third + static_cast<double>(3.14L); }
long double onHost(long double X) { return X * X; }
