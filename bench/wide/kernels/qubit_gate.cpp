// A two-qubit gate on quantum states: a complex 4 by 4 matrix mixes amplitudes that two bits pick.
#ifdef ISPC
// clang-format off
struct amplitude { float re, im; };

static inline int insert_zero(int bits, uniform int place) {
  return ((bits >> place) << (place + 1)) | (bits & ((1 << place) - 1));
}

export void kernel(uniform int first, uniform int end, uniform int low, uniform int high,
                   const uniform amplitude gate[], const uniform amplitude before[],
                   uniform amplitude after[]) {
  const uniform int offset[4] = {0, 1 << low, 1 << high, (1 << low) | (1 << high)};
  foreach (group = first ... end) {
    const int base = insert_zero(insert_zero(group, low), high);
    amplitude old[4];
    for (uniform int k = 0; k < 4; ++k) old[k] = before[base + offset[k]];
    for (uniform int row = 0; row < 4; ++row) {
      amplitude sum = {0, 0};
      for (uniform int k = 0; k < 4; ++k) {
        const uniform float re = gate[4 * row + k].re, im = gate[4 * row + k].im;
        sum.re += re * old[k].re - im * old[k].im;
        sum.im += re * old[k].im + im * old[k].re;
      }
      after[base + offset[row]] = sum;
    }
  }
}
// clang-format on
#else
#include "../wide.hpp"

#include <complex>

namespace {

using amplitude = std::complex<float>;

std::size_t insert_zero(std::size_t bits, int place) {
  return ((bits >> place) << (place + 1)) | (bits & ((std::size_t{1} << place) - 1));
}

[[kernel]] void apply_gate(int low, int high, std::span<const amplitude> gate,
                           std::span<const amplitude> before, std::span<amplitude> after) {
  const std::size_t low_bit = std::size_t{1} << low, high_bit = std::size_t{1} << high;
  EACH(group, before.size() / 4) {
    const std::size_t base = insert_zero(insert_zero(group, low), high);
    const std::size_t at[4] = {base, base | low_bit, base | high_bit, base | low_bit | high_bit};
    amplitude old[4];
    for (int k = 0; k < 4; ++k)
      old[k] = before[at[k]];
    for (int row = 0; row < 4; ++row) {
      amplitude sum = 0;
      for (int k = 0; k < 4; ++k)
        sum += gate[4 * row + k] * old[k];
      after[at[row]] = sum;
    }
  }
}

amplitude random_amplitude(unsigned seed, std::size_t i) {
  return {bench::random_between(-0.6f, 0.6f, seed, 2 * i),
          bench::random_between(-0.6f, 0.6f, seed, 2 * i + 1)};
}

const bool entered = enter("qubit_gate", [](workspace &memory) -> job {
  const int qubits = 12, count = memory.scaled(96) << qubits, low = 4, high = 9;
  const auto gate = memory.input(16, [](std::size_t i) { return random_amplitude(1, i); });
  const auto before = memory.input(count, [](std::size_t i) { return random_amplitude(2, i); });
  const auto numbers = memory.result(2 * count, 1e-6);
  const std::span after(reinterpret_cast<amplitude *>(numbers.data()), count);
  return {[=] { apply_gate(low, high, gate, before, after); },
          in_parts(count / 4, low, high, gate, before, after)};
});

} // namespace
#endif
