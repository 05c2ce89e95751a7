// LLVM widens a loop's `int` counter to 64 bits. Where each thread counts from a place of its own,
// as along a sparse row, that doubles the registers that a gang needs for it.
#pragma once

#include <llvm/IR/Function.h>

namespace kcc::detail::simd {

/// Turns the extensions of such counters into calls, which LLVM leaves alone.
void hideExtensions(llvm::Function &Thread);
void restoreExtensions(llvm::Function &Thread);

} // namespace kcc::detail::simd
