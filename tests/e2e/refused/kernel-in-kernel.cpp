[[kernel]] void inner() {}
void helper() {}

[[kernel]] void outer() {
  inner(); // expected-error {{cannot call the kernel 'inner'}}
  helper();
}
void onHost() { inner(); }
