// What the generated programs are made of, and how their test finds them.
#pragma once

#include <kcc/kcc.hpp>

#include <functional>
#include <span>
#include <vector>

namespace random_program {

constexpr unsigned MaxThreads = 160;

using Kernel = void(std::span<unsigned> Out, unsigned Parameter);

struct Program {
  unsigned Seed;
  Kernel *AsWritten, *WithStacks;
  kcc::dim3 FixedBlock; ///< With x at 0 if it has none.
};

/// Defined by the generated file.
std::vector<Program> all();

/// A wait that cannot be inlined gives every thread a stack.
[[gnu::noinline]] inline void forceGeneralPath() { kcc::sync_block(); }

inline unsigned mix(unsigned A, unsigned B) {
  const unsigned Product = (A ^ B >> 3) * 2654435761U + B;
  return Product ^ Product >> 15;
}

/// Composes affine maps of 16-bit numbers: associative, but not commutative.
struct Compose {
  unsigned operator()(unsigned F, unsigned G) const {
    return ((F >> 16 | 1) * (G >> 16 | 1)) << 16 | (((G >> 16 | 1) * F + G) & 0xffff);
  }
};

} // namespace random_program
