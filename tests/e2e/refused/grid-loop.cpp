#include <kcc/kcc.hpp>

void clear(std::span<int> V) {
  for (auto I : kcc::grid(V.size()))
    V[I] = 0;
}

[[kernel]] void wrong(std::span<int> V) {
  for (auto I : kcc::grid(V.size())) {
    if (V[I] == 1)
      break; // expected-error {{'break' is not allowed inside a grid loop}}
    if (V[I] == 2)
      return; // expected-error {{'return' is not allowed}}
    if (V[I] == 3)
      goto Done;       // expected-error {{'goto' is not allowed}}
    kcc::sync_block(); // expected-error {{a barrier, or a warp or block operation}}
  }
  for (auto [I, J] : kcc::grid2(2, 2))
    clear(V); // expected-error {{another grid loop}}
  for (auto I : kcc::grid(V.size()))
    V[I] = kcc::shuffle(V[I], 0); // expected-error {{warp or block operation}}
Done:;
}

[[kernel]] void fine(std::span<int> V) {
  for (auto I : kcc::grid(V.size())) {
    for (int J : kcc::range(9))
      if (V[I] == J)
        break;
    if ([&] { return V[I] == 0; }())
      continue;
    switch (V[I]) {
    case 1:
      break;
    }
  }
  kcc::sync_block();
}
