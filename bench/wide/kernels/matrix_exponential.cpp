// The exponentials of 4 by 4 rate matrices of doubles, each with as many squarings as it needs.
#ifdef ISPC
// clang-format off
struct matrix { double at[4][4]; };

static inline matrix product(const matrix &a, const matrix &b) {
  matrix c;
  for (uniform int i = 0; i < 4; ++i)
    for (uniform int j = 0; j < 4; ++j) {
      double sum = 0;
      for (uniform int k = 0; k < 4; ++k) sum += a.at[i][k] * b.at[k][j];
      c.at[i][j] = sum;
    }
  return c;
}

export void kernel(uniform int first, uniform int end, const uniform matrix rates[],
                   uniform matrix chances[]) {
  foreach (n = first ... end) {
    matrix a = rates[n], e;
    double fastest = 0, step = 1;
    for (uniform int i = 0; i < 4; ++i) fastest = max(fastest, -a.at[i][i]);
    int squarings = 0;
    for (; fastest * step > 0.125d; step *= 0.5d) ++squarings;
    for (uniform int i = 0; i < 4; ++i)
      for (uniform int j = 0; j < 4; ++j) e.at[i][j] = i == j ? 1 : 0;
    for (uniform int term = 10; term > 0; --term) {
      matrix p = product(a, e);
      const double factor = step / term;
      for (uniform int i = 0; i < 4; ++i)
        for (uniform int j = 0; j < 4; ++j) e.at[i][j] = (i == j ? 1 : 0) + factor * p.at[i][j];
    }
    for (; squarings > 0; --squarings) e = product(e, e);
    chances[n] = e;
  }
}
// clang-format on
#else
#include "../wide.hpp"

namespace {

struct matrix {
  double at[4][4];
};

matrix operator*(const matrix &a, const matrix &b) {
  matrix c{};
  for (int i = 0; i < 4; ++i)
    for (int j = 0; j < 4; ++j)
      for (int k = 0; k < 4; ++k)
        c.at[i][j] += a.at[i][k] * b.at[k][j];
  return c;
}

[[kernel]] void exponentiate(std::span<const matrix> rates, std::span<matrix> chances) {
  EACH(n, rates.size()) {
    const matrix a = rates[n];
    matrix e{};
    double fastest = 0, step = 1;
    for (int i = 0; i < 4; ++i) {
      fastest = std::max(fastest, -a.at[i][i]);
      e.at[i][i] = 1;
    }
    int squarings = 0;
    for (; fastest * step > 0.125; ++squarings)
      step /= 2;
    // Taylor's series for one short step, by Horner's rule.
    for (int term = 10; term > 0; --term) {
      const matrix p = a * e;
      for (int i = 0; i < 4; ++i)
        for (int j = 0; j < 4; ++j)
          e.at[i][j] = (i == j) + step / term * p.at[i][j];
    }
    for (; squarings > 0; --squarings)
      e = e * e;
    chances[n] = e;
  }
}

const bool entered = enter("matrix_exponential", [](workspace &memory) -> job {
  const int count = memory.scaled(6000);
  const auto rates = memory.input(count, [](std::size_t n) {
    const float highest = std::exp(bench::random_between(-3, 2, 1, n));
    matrix a{};
    for (int i = 0; i < 4; ++i)
      for (int j = (i + 1) % 4; j != i; j = (j + 1) % 4) {
        a.at[i][j] = bench::random_between(0, highest, 2, 16 * n + 4 * i + j);
        a.at[i][i] -= a.at[i][j];
      }
    return a;
  });
  const auto numbers = memory.result<double>(16 * count, 1e-13);
  const std::span chances(reinterpret_cast<matrix *>(numbers.data()), count);
  return {[=] { exponentiate(rates, chances); }, in_parts(count, rates, chances)};
});

} // namespace
#endif
