// The reflection of a lossy LC ladder at each frequency, by divisions of std::complex<double>.
#ifdef ISPC
// clang-format off
struct section { double resistance, inductance, conductance, capacitance; };
struct complex { double re, im; };

static inline complex make(double re, double im) { const complex z = {re, im}; return z; }
static inline complex operator+(complex a, complex b) { return make(a.re + b.re, a.im + b.im); }
static inline complex operator*(complex a, complex b) {
  return make(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re);
}
static inline complex operator/(complex a, complex b) {
  const double scale = 1 / (b.re * b.re + b.im * b.im);
  return make((a.re * b.re + a.im * b.im) * scale, (a.im * b.re - a.re * b.im) * scale);
}

export void kernel(uniform int first, uniform int end, uniform int sections, uniform double load,
                   const uniform section ladder[], const uniform double omega[],
                   uniform double real[], uniform double imaginary[]) {
  foreach (i = first ... end) {
    const double w = omega[i];
    complex z = make(load, 0);
    for (uniform int k = 0; k < sections; ++k) {
      const complex series = make(ladder[k].resistance, w * ladder[k].inductance);
      const complex shunt = make(ladder[k].conductance, w * ladder[k].capacitance);
      z = series + z / (make(1, 0) + shunt * z);
    }
    const complex reflection = make(z.re - load, z.im) / make(z.re + load, z.im);
    real[i] = reflection.re;
    imaginary[i] = reflection.im;
  }
}
// clang-format on
#else
#include "../wide.hpp"

#include <complex>

namespace {

struct section {
  double resistance, inductance, conductance, capacitance;
};

/// The sections run from the load to the source, whose resistance is the load's.
[[kernel]] void ladder_reflection(double load, std::span<const section> ladder,
                                  std::span<const double> omega, std::span<double> real,
                                  std::span<double> imaginary) {
  EACH(i, omega.size()) {
    std::complex<double> z = load;
    for (const section &each : ladder) {
      const std::complex series(each.resistance, omega[i] * each.inductance);
      const std::complex shunt(each.conductance, omega[i] * each.capacitance);
      z = series + z / (1.0 + shunt * z);
    }
    const std::complex reflection = (z - load) / (z + load);
    real[i] = reflection.real();
    imaginary[i] = reflection.imag();
  }
}

const bool entered = enter("ladder_reflection", [](workspace &memory) -> job {
  const int count = memory.scaled(1 << 16), sections = 12;
  const double load = 50;
  const auto ladder = memory.input(sections, [](int k) {
    return section{0.5, 250e-9 * (1 + 0.1 * std::sin(k)), 2e-4, 100e-12 * (1 + 0.1 * std::cos(k))};
  });
  const auto omega = memory.input(count, [=](int i) { return 6e8 * (i + 1) / count; });
  const auto real = memory.result<double>(count, 2e-14),
             imaginary = memory.result<double>(count, 2e-14);
  return {[=] { ladder_reflection(load, ladder, omega, real, imaginary); },
          in_parts(count, sections, load, ladder, omega, real, imaginary)};
});

} // namespace
#endif
