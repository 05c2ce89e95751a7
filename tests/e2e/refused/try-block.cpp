[[kernel]] void catches(int *P) {
  try { // expected-error {{cannot catch exceptions}}
    *P = 1;
  } catch (...) {
  }
}

[[kernel]] void fine(int *P) { *P = *P > 0 ? 1 : throw 0; }
void onHost() try { fine(nullptr); } catch (...) {
}
