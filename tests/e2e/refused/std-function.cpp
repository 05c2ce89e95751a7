#include <functional>

int twice(auto Step, int X) { return Step(Step(X)); }

[[kernel]] void erased(int *P) {
  const auto Next = [](int X) { return X + 1; };
  // expected-note@* {{it happens here}}
  const std::function<int(int)> Step = Next; // expected-error {{cannot use std::function}}
  P[0] = Step(P[0]);
  P[1] = twice(Next, P[1]);
}
