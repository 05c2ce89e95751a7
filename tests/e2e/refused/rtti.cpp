#include <typeinfo>

struct Base {
  virtual void f() {}
};
struct Derived : Base {};

[[kernel]] void ask(int *P) {
  Derived Object;
  Base *Up = dynamic_cast<Base *>(&Object);
  P[0] = dynamic_cast<Derived *>(Up) != nullptr; // expected-error {{for dynamic_cast}}
  P[1] = &typeid(*Up) != nullptr;                // expected-error {{for typeid}}
}
