float *scratch() {
  [[shared]] float Half[6144];
  return Half;
}

[[kernel]] void tooMuch(float *P) { // expected-error {{has 49168 bytes of [[shared]] variables}}
  [[shared]] float Rest[6145];
  *P = *scratch() + *Rest;
}
[[kernel]] void fine(float *P) {
  [[shared]] float Rest[6144];
  *P = *scratch() + *Rest;
}
