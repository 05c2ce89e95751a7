#include <array>
#include <numbers>

constexpr int Width = sizeof(long double);
constexpr long lost(long Big) { return static_cast<long double>(Big) + 1 - Big; }
constexpr std::array<long, 2> Table{0, lost(1L << 62)};
enum { Twice = 2 * Width };

[[kernel]] void differs(long *P) {
  P[0] = Width;       // expected-error {{'Width' would have another value on the device}}
  P[1] = Table[P[1]]; // expected-error {{'Table' would have another value}}
  P[2] = Twice;       // expected-error {{'Twice' would have another value}}
}

constexpr double Third = 1.0L / 3;
constexpr long Kept = lost(100);
[[kernel]] void fine(double *P) { *P = Third + Kept + std::numbers::pi; }
