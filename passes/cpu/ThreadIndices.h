// What is known about a thread's place in its block and its warp.
#pragma once

#include <llvm/IR/Function.h>

namespace kcc::detail {

/// Up to this many blocks along x, an `int` holds each thread's index. A copy for the likely shape
/// runs only then.
constexpr uint32_t blocksWithIntIndices(uint32_t Width) { return (uint32_t{1} << 31) / Width; }

/// Gives the indices and extents their ranges. A signed index is then known not to be negative, and
/// a loop such as `for (i = thread; i < 18; i += 16)` to be short.
void boundPositions(llvm::Function &Thread, std::array<uint32_t, 3> FixedBlock,
                    bool HasLikelyShape);

/// Needs a block whose rows are whole warps. Lets `t / 32`, `t < 64` and the like depend only on
/// Primitive::CpuWarpStart.
void separateLanes(llvm::Function &Thread);

} // namespace kcc::detail
