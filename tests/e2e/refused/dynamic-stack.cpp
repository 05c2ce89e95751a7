#include <alloca.h>

[[kernel]] void grow(int *P, int N) {
  int Variable[N];                   // expected-error {{size is known only at run time}}
  P = static_cast<int *>(alloca(N)); // expected-error {{size is known only at run time}}
  const int Known = 4;
  int Fixed[Known];
}
