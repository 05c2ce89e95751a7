// Writes the body of a thread loop again, for a gang of threads in the lanes of vectors.
#pragma once

#include "passes/cpu/simd/Gang.h"

namespace kcc::detail::simd {

/// Emits one pass through the body at the builder's position, which moves to the end of it.
/// Needs the loop in LCSSA form, and the seeds of its shapes defined in \p G.
/// Leaves variables that the caller should promote to registers.
llvm::SmallVector<llvm::AllocaInst *> widenLoopBody(Gang &G, const llvm::Loop &Threads,
                                                    const Flow &Control,
                                                    llvm::ArrayRef<const llvm::Value *> Seeds);

} // namespace kcc::detail::simd
