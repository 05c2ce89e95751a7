[[shared]] int Global;                 // expected-error {{must be a local variable}}
void helper([[shared]] int Parameter); // expected-error {{must be a local variable}}
void fine() { [[shared]] int Local; }
