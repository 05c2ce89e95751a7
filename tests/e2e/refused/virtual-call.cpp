struct Shape {
  virtual int area() const = 0;
  virtual int operator()() const { return 0; }
};
struct Box final : Shape {
  int area() const override { return 1; }
};

[[kernel]] void measure(int *P) {
  const Box Object;
  const Shape &Unknown = Object;
  const Box &Known = Object;
  P[0] = Unknown.area();              // expected-error {{virtual call to 'Shape::area'}}
  P[1] = Unknown();                   // expected-error {{virtual call to 'Shape::operator()'}}
  P[2] = (Unknown.*(&Shape::area))(); // expected-error {{virtual call to 'Shape::area'}}
  P[3] = Known.area() + Unknown.Shape::operator()();
}
