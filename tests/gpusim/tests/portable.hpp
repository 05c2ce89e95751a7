#pragma once

#include <cstdint>

// Plain C++ that is compiled both for the host and, in kernels.cu, for the device.
#if defined(__CUDA__) || defined(__CUDACC__)
#define GPUSIM_PORTABLE __attribute__((host, device))
#else
#define GPUSIM_PORTABLE
#endif

namespace portable {

using Word = std::uint64_t;
__extension__ using Wide = unsigned __int128;

struct Odd {
  signed char bytes[3];
  short half;
  double real;
};

struct Step {
  GPUSIM_PORTABLE virtual Word apply(Word x) const { return x / 7 + x % 1000003; }
};

struct Twist : Step {
  GPUSIM_PORTABLE Word apply(Word x) const override { return x << 13 | x >> 51; }
};

GPUSIM_PORTABLE __attribute__((noinline)) inline Word through(const Step &step, Word x) {
  return step.apply(x);
}

GPUSIM_PORTABLE __attribute__((noinline)) inline Odd stir(Odd odd, signed char by) {
  odd.bytes[by & 1] = by;
  odd.half = static_cast<short>(odd.half * odd.bytes[1] >> 2);
  odd.real = odd.real / (by | 1);
  return odd;
}

GPUSIM_PORTABLE inline int fibonacci(int n) {
  return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

GPUSIM_PORTABLE inline Word sorted_hash(Word x) {
  std::int16_t values[9];
  for (int i = 0; i < 9; ++i) {
    const auto value = static_cast<std::int16_t>(x >> (5 * i));
    int at = i;
    for (; at > 0 && values[at - 1] > value; --at)
      values[at] = values[at - 1];
    values[at] = value;
  }
  for (const std::int16_t value : values)
    x = x * 31 + value;
  return x;
}

/// A walk on which every thread takes its own path through many kinds of code.
GPUSIM_PORTABLE inline Word wander(Word x, Odd odd) {
  const Step step;
  const Twist twist;
  for (int round = 0; round < 24; ++round) {
    x = x * 6364136223846793005U + 1442695040888963407U;
    const auto low = static_cast<std::int32_t>(x >> 20);
    switch (x >> 61) {
    case 0:
      x ^= through(low & 1 ? step : twist, x);
      break;
    case 1:
      odd = stir(odd, static_cast<signed char>(low));
      x += odd.half + odd.bytes[(x >> 8) % 3] + static_cast<std::int64_t>(odd.real);
      break;
    case 2:
      x += fibonacci(low & 7);
      break;
    case 3:
      x = sorted_hash(x);
      break;
    case 4:
      x += static_cast<Word>((Wide{x} * x + (Wide{x} << (low & 63))) >> 60);
      break;
    case 5:
      x += static_cast<std::int64_t>(static_cast<float>(low) / static_cast<float>(x >> 50 | 1));
      break;
    case 6:
      x += low / (static_cast<std::int16_t>(x) | 2) + (low < 0 ? low >> 3 : low % 9);
      break;
    default:
      x ^= static_cast<Word>(static_cast<float>(static_cast<double>(x) / 3));
    }
  }
  return x;
}

} // namespace portable
