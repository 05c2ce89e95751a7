#include <cstdlib>
#include <new>
#include <stdexcept>
#include <string>
#include <vector>

// expected-note@* 2 {{it happens here}}
[[kernel]] void allocate(int *P) {
  P = new int;               // expected-error {{cannot allocate or free heap memory}}
  std::free(P);              // expected-error {{heap memory}}
  std::vector<int> Many(*P); // expected-error {{heap memory}}
  std::string Text;          // expected-error {{heap memory}}
}

[[kernel]] void fine(int *P) {
  new (P) int(1);
  if (P[1] < 0)
    throw std::runtime_error("negative: " + std::to_string(P[1]));
}
