// What generated kernels are made of. No function here has undefined behaviour for any argument.
// With KCC_SERIAL they are plain C++, and a launch is a loop over its threads.
#pragma once

#include "tests/blocks/RandomProgram.h"
#include "tests/differential/Program.h"

#include <algorithm>
#include <bit>
#include <cassert>
#include <functional>
#include <limits>
#include <utility>

namespace differential {

using random_program::mix;
using std::int16_t, std::int64_t, std::int8_t, std::size_t;
using std::uint16_t, std::uint64_t, std::uint8_t;

constexpr unsigned Primes[] = {2, 3, 5, 7, 11, 13};

#ifdef KCC_SERIAL
namespace here {
inline Shape Launch;
inline kcc::dim3 Block, Thread;

inline kcc::dim3 thread_idx() { return Thread; }
inline kcc::dim3 block_idx() { return Block; }
inline kcc::dim3 block_dim() { return Launch.Block; }
inline kcc::dim3 grid_dim() { return Launch.Grid; }
inline size_t global_idx() { return size_t{Block.x} * Launch.Block.x + Thread.x; }
inline size_t global_size() { return size_t{Launch.Grid.x} * Launch.Block.x; }
inline unsigned lane_idx() {
  return ((Thread.z * Launch.Block.y + Thread.y) * Launch.Block.x + Thread.x) % kcc::warp_size;
}

inline void forEach(kcc::dim3 &At, kcc::dim3 Size, auto Action) {
  for (At.z = 0; At.z < Size.z; ++At.z)
    for (At.y = 0; At.y < Size.y; ++At.y)
      for (At.x = 0; At.x < Size.x; ++At.x)
        Action();
}
} // namespace here

template <void (&Kernel)(Arguments), Dealing Kind> void run(const Shape *S, const Arguments &P) {
  if (Kind == Dealing::GridLoop)
    return Kernel(P);
  here::Launch = *S;
  here::forEach(here::Block, S->Grid,
                [&] { here::forEach(here::Thread, S->Block, [&] { Kernel(P); }); });
}
#else
namespace here = kcc;

template <void (&Kernel)(Arguments), Dealing> void run(const Shape *S, const Arguments &P) {
  if (S)
    kcc::launch({.grid = S->Grid, .block = S->Block}, Kernel, P);
  else
    Kernel(P);
}
#endif

/// The element, or zero where the index is outside.
template <class T, class Index> T at(std::span<const T> Values, Index I) {
  return I >= 0 && static_cast<size_t>(I) < Values.size() ? Values[I] : T{};
}

template <class T> bool canDivide(T A, T B) {
  return B != 0 && (std::is_unsigned_v<T> || A != std::numeric_limits<T>::min() || B != T(-1));
}
template <class T> T quotient(T A, T B) { return canDivide(A, B) ? A / B : A; }
template <class T> T modulo(T A, T B) { return canDivide(A, B) ? A % B : B; }

/// Truncates, or gives 1 where the value does not fit.
template <class T, class Real> T whole(Real X) {
  constexpr auto Limit = static_cast<Real>(std::numeric_limits<T>::max() / 2);
  return X < Limit && X > (std::is_signed_v<T> ? -Limit : -1) ? static_cast<T>(X) : T{1};
}

/// Brings infinities and NaNs back, so that they do not hide all later arithmetic.
template <class Real> Real tame(Real X) { return std::fabs(X) < 1000 ? X : Real{0.75}; }

// Devices differ in the sign and the payload of a NaN.
inline unsigned bitsOf(float X) { return X != X ? 1 : std::bit_cast<unsigned>(X); }
inline unsigned bitsOf(uint64_t X) { return mix(unsigned(X), unsigned(X >> 32)); }
inline unsigned bitsOf(double X) { return X != X ? 1 : bitsOf(std::bit_cast<uint64_t>(X)); }
inline unsigned bitsOf(const Record &R) {
  return mix(bitsOf(R.Weight), R.Count) + R.Tag + R.Kind * 3 + R.Level * 5;
}
template <size_t Size> unsigned bitsOf(const unsigned (&Values)[Size]) {
  unsigned Bits = 0;
  for (const unsigned Value : Values)
    Bits = Bits * 31 + Value;
  return Bits;
}

[[gnu::noinline]] inline unsigned opaque(unsigned A, unsigned B) { return A % 3 ? A + B : ~B; }
[[gnu::noinline]] inline void bump(unsigned &Target, unsigned By) { Target = Target * 3 + By; }
inline unsigned recurse(unsigned Depth, unsigned A) {
  return Depth == 0 ? A : mix(recurse(Depth - 1, A + 1), recurse(Depth / 2, A));
}

} // namespace differential
