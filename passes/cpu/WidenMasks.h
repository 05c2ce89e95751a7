// Before AVX-512, LLVM packs a vector of i1 into bytes wherever it passes from block to block, and
// unpacks it at every use. This pass keeps such masks in 32-bit lanes, as comparisons make them.
#pragma once

#include <llvm/IR/Function.h>

namespace kcc::detail {

/// Must come after the last InstCombine, which would undo it.
void widenMasks(llvm::Function &F);

} // namespace kcc::detail
