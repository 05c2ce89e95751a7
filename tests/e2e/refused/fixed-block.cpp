#include <kcc/kcc.hpp>

void helper() { kcc::fixed_block<32>(); } // expected-error {{must be the first statement}}

[[kernel]] void late(int *P) {
  helper();               // expected-note {{is reached from the kernel 'late'}}
  kcc::fixed_block<32>(); // expected-error {{must be the first statement}}
}
[[kernel]] void fine() { kcc::fixed_block<8, 8, 2>(); }
