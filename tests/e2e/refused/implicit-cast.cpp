// flags: --casting=safe
#include <complex>
#include <span>

struct Point {
  float X;
  Point(double From) : X(From) {} // expected-error {{from 'double' to 'float'}}
};
short narrow(int V) { return V; } // expected-error {{from 'int' to 'short'}}

[[kernel]] void wrong(std::span<int> N, std::span<float> X, double D, std::complex<float> Z) {
  const int Initialised = D; // expected-error {{from 'double' to 'int' is against --casting=safe}}
  X[0] = D;                  // expected-error {{from 'double' to 'float'}}
  N[0] += X[0];              // expected-error {{from 'float' to 'int'}}
  narrow(X.size());          // expected-error {{from 'unsigned long' to 'int'}}
  Z = D;                     // expected-error {{from 'double' to 'float'}}
  X[1] = 1e300;              // expected-error {{from 'double' to 'float'}}
  X[2] = 16777217;           // expected-error {{from 'int' to 'float'}}
  N[1] = 2.5;                // expected-error {{from 'double' to 'int'}}
  const unsigned Wraps = -1; // expected-error {{from 'int' to 'unsigned int'}}
  Point P(D);
  // expected-note@-7 {{'narrow' is reached}}
  // expected-note@-2 {{'Point::Point' is reached}}
}

[[kernel]] void fine(std::span<long> N, std::span<float> X, double D, int I, unsigned char Byte) {
  X[I] = static_cast<float>(D) + float(I);
  X[1] = 0.1;
  X[2] = I ? 1 : 0;
  N[0] = I;
  D = X[0];
  Byte += 1;
  Byte <<= I;
  if (I)
    X[3] = std::complex<float>(D).real();
}
float onHost(double D) { return D; }
