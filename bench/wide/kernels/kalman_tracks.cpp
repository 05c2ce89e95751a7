// A Kalman filter's step for many tracks of four states, with a matrix template and its operators.
#ifdef ISPC
// clang-format off
struct model { float motion[16], drift[16], sensor[8], noise[4]; };
struct track { float state[4], covariance[16]; };
struct detection { float place[2]; int is_present; };

// Adds `sign` times the product of a and b to c. With `flip`, b is read transposed.
#define ADD_PRODUCT(c, sign, a, b, rows, inner, columns, flip)                                     \
  for (uniform int r = 0; r < rows; ++r)                                                           \
    for (uniform int j = 0; j < columns; ++j)                                                      \
      for (uniform int k = 0; k < inner; ++k)                                                      \
        c[r * columns + j] += sign * a[r * inner + k] * b[flip ? j * inner + k : k * columns + j]

export void kernel(uniform int first, uniform int end, const uniform model models[],
                   const uniform detection seen[], const uniform track before[],
                   uniform track after[]) {
  const uniform model m = models[0];
  foreach (i = first ... end) {
    const track old = before[i];
    track t;
    float moved[16];
    for (uniform int k = 0; k < 4; ++k) t.state[k] = 0;
    for (uniform int k = 0; k < 16; ++k) { moved[k] = 0; t.covariance[k] = m.drift[k]; }
    ADD_PRODUCT(t.state, 1, m.motion, old.state, 4, 4, 1, false);
    ADD_PRODUCT(moved, 1, m.motion, old.covariance, 4, 4, 4, false);
    ADD_PRODUCT(t.covariance, 1, moved, m.motion, 4, 4, 4, true);
    if (seen[i].is_present) {
      float cross[8], gain[8], s[4], miss[2] = {seen[i].place[0], seen[i].place[1]};
      for (uniform int k = 0; k < 8; ++k) cross[k] = gain[k] = 0;
      for (uniform int k = 0; k < 4; ++k) s[k] = m.noise[k];
      ADD_PRODUCT(cross, 1, t.covariance, m.sensor, 4, 4, 2, true);
      ADD_PRODUCT(s, 1, m.sensor, cross, 2, 4, 2, false);
      const float scale = 1 / (s[0] * s[3] - s[1] * s[2]);
      const float inverse[4] = {s[3] * scale, -s[1] * scale, -s[2] * scale, s[0] * scale};
      ADD_PRODUCT(gain, 1, cross, inverse, 4, 2, 2, false);
      ADD_PRODUCT(miss, -1, m.sensor, t.state, 2, 4, 1, false);
      ADD_PRODUCT(t.state, 1, gain, miss, 4, 2, 1, false);
      ADD_PRODUCT(t.covariance, -1, gain, cross, 4, 2, 4, true);
    }
    after[i] = t;
  }
}
// clang-format on
#else
#include "../wide.hpp"

namespace {

template <int Rows, int Columns> struct matrix {
  float at[Rows][Columns];

  friend matrix operator+(matrix a, const matrix &b) {
    for (int i = 0; i < Rows; ++i)
      for (int j = 0; j < Columns; ++j)
        a.at[i][j] += b.at[i][j];
    return a;
  }
  friend matrix operator-(matrix a, const matrix &b) {
    for (int i = 0; i < Rows; ++i)
      for (int j = 0; j < Columns; ++j)
        a.at[i][j] -= b.at[i][j];
    return a;
  }
  template <int Width> matrix<Rows, Width> operator*(const matrix<Columns, Width> &b) const {
    matrix<Rows, Width> product{};
    for (int i = 0; i < Rows; ++i)
      for (int j = 0; j < Width; ++j)
        for (int k = 0; k < Columns; ++k)
          product.at[i][j] += at[i][k] * b.at[k][j];
    return product;
  }
  [[nodiscard]] matrix<Columns, Rows> transposed() const {
    matrix<Columns, Rows> flipped;
    for (int i = 0; i < Rows; ++i)
      for (int j = 0; j < Columns; ++j)
        flipped.at[j][i] = at[i][j];
    return flipped;
  }
};

matrix<2, 2> inverse(const matrix<2, 2> &m) {
  const float scale = 1 / (m.at[0][0] * m.at[1][1] - m.at[0][1] * m.at[1][0]);
  return {{{m.at[1][1] * scale, -m.at[0][1] * scale}, {-m.at[1][0] * scale, m.at[0][0] * scale}}};
}

struct model {
  matrix<4, 4> motion, drift;
  matrix<2, 4> sensor;
  matrix<2, 2> noise;
};
struct track {
  matrix<4, 1> state;
  matrix<4, 4> covariance;
};
struct detection {
  matrix<2, 1> place;
  int is_present;
};

[[kernel]] void step(model m, std::span<const detection> seen, std::span<const track> before,
                     std::span<track> after) {
  EACH(i, before.size()) {
    track t{m.motion * before[i].state,
            m.motion * before[i].covariance * m.motion.transposed() + m.drift};
    if (seen[i].is_present) {
      const auto cross = t.covariance * m.sensor.transposed();
      const auto gain = cross * inverse(m.sensor * cross + m.noise);
      t.state = t.state + gain * (seen[i].place - m.sensor * t.state);
      t.covariance = t.covariance - gain * cross.transposed();
    }
    after[i] = t;
  }
}

template <int Rows, int Columns> matrix<Rows, Columns> random_matrix(unsigned seed, std::size_t n) {
  matrix<Rows, Columns> m;
  for (int i = 0; i < Rows; ++i)
    for (int j = 0; j < Columns; ++j)
      m.at[i][j] = bench::random_between(-1, 1, seed, (n * Rows + i) * Columns + j);
  return m;
}

constexpr model steady_speed{
    .motion = {{{1, 0, 0.1f, 0}, {0, 1, 0, 0.1f}, {0, 0, 1, 0}, {0, 0, 0, 1}}},
    .drift = {{{0.01f, 0, 0, 0}, {0, 0.01f, 0, 0}, {0, 0, 0.1f, 0}, {0, 0, 0, 0.1f}}},
    .sensor = {{{0.8f, 0.6f, 0, 0}, {-0.6f, 0.8f, 0, 0}}},
    .noise = {{{0.5f, 0.1f}, {0.1f, 0.5f}}}};

const bool entered = enter("kalman_tracks", [](workspace &memory) -> job {
  const int count = memory.scaled(40'000);
  const auto models = memory.input(1, [](std::size_t) { return steady_speed; });
  const auto seen = memory.input(count, [](std::size_t i) {
    return detection{random_matrix<2, 1>(1, i), bench::random_between(0, 1, 2, i) < 0.9f};
  });
  const auto before = memory.input(count, [](std::size_t i) {
    const auto root = random_matrix<4, 4>(3, i);
    return track{random_matrix<4, 1>(4, i), root * root.transposed()};
  });
  const auto numbers = memory.result(20 * count, 5e-6);
  const std::span after(reinterpret_cast<track *>(numbers.data()), count);
  return {[=] { step(steady_speed, seen, before, after); },
          in_parts(count, models, seen, before, after)};
});

} // namespace
#endif
