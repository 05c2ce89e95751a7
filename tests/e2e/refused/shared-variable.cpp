#include <complex>

[[kernel]] void wrong(int *P) {
  [[shared]] int Count = 0;               // expected-error {{cannot have an initialiser}}
  [[shared]] std::complex<float> Z(1, 2); // expected-error {{cannot have an initialiser}}
  [[kcc::shared]] std::complex<float> Fine[4];
  [[shared]] int AlsoFine;
}
