// A GPU keeps an array in registers only if every index is a constant. Otherwise it lies in local
// memory, which is as slow as global memory.
#pragma once

#include <llvm/IR/Function.h>

namespace kcc::detail {

/// Unrolls the loops whose counters are all that keeps a small array from the registers.
void unrollOverLocalArrays(llvm::Function &Thread);

/// LLVM may split such an array into variables, and leave a store to one of several, as at the end
/// of an insertion. This updates each of them instead, so that all become registers.
void spreadChosenStores(llvm::Function &F);

} // namespace kcc::detail
