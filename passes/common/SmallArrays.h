// A local array can become registers only if every index is a constant.
#pragma once

#include <llvm/IR/Function.h>

namespace kcc::detail {

bool hasSmallArray(const llvm::Function &Thread);

/// Unrolls the loops whose counters are all that keeps such an array from the registers, unless
/// that adds more than \p MostInstructions for one array. Returns whether there were any.
bool unrollOverSmallArrays(llvm::Function &Thread, double MostInstructions);

} // namespace kcc::detail
