struct Page {
  char Bytes[4096];
};

[[kernel]] void tooMuch(Page P, char C) {} // expected-error {{take 4097 bytes}}
[[kernel]] void fine(Page P) {}
