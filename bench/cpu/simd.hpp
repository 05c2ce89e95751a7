// Clang's vector types, for the baselines that are vectorised by hand.
#pragma once

#include <cstring>

namespace bench {

/// How many floats a register holds.
#if defined(__AVX512F__)
inline constexpr int lanes = 16;
#elif defined(__AVX__)
inline constexpr int lanes = 8;
#else
inline constexpr int lanes = 4;
#endif

template <int Width> using floats = float __attribute__((ext_vector_type(Width)));
/// Comparisons give -1 or 0 in each lane.
template <int Width> using ints = int __attribute__((ext_vector_type(Width)));

template <int Width> floats<Width> load(const float *from) {
  floats<Width> value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

template <class Vector, class T> void store(T *to, Vector value) {
  std::memcpy(to, &value, sizeof value);
}

/// Writes past the cache, which saves reading the line first. `to` is aligned to the vector.
inline void stream(float *to, floats<lanes> value) {
  __builtin_nontemporal_store(value, reinterpret_cast<floats<lanes> *>(to));
}

template <class Mask> bool any(Mask mask) {
  using bits = bool __attribute__((ext_vector_type(__builtin_vectorelements(Mask))));
  return __builtin_reduce_or(__builtin_convertvector(mask < 0, bits));
}

/// first, first + 1, ...
template <int Width> floats<Width> count_from(int first) {
  floats<Width> value;
  for (int lane = 0; lane < Width; ++lane)
    value[lane] = static_cast<float>(first + lane);
  return value;
}

} // namespace bench
