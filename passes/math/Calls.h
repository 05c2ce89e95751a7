// Rewrites between the two forms that math has in IR: LLVM's operations and calls to C names.
#pragma once

#include "passes/math/MathFunction.h"

namespace llvm {
class Module;
class Twine;
} // namespace llvm

namespace kcc::detail {

/// Replaces \p Operation, which computes \p Math, with scalar calls to the C function.
void replaceWithCall(llvm::Instruction &Operation, MathFunction Math);

/// Turns the calls of \p Declaration into LLVM's intrinsic, and defines it if other uses remain.
void replaceWithIntrinsic(llvm::Function &Declaration, MathFunction Math);

/// Replaces \p Declaration with the function \p Symbol, which is declared if need be.
void redirect(llvm::Function &Declaration, const llvm::Twine &Symbol);

/// Sends the calls that allow an approximation to \p Symbol. The libraries' own calls allow none.
void redirectApproximateCalls(llvm::Function &Declaration, const llvm::Twine &Symbol);

/// Tells the optimiser that a C function touches only what its arguments point to. In particular,
/// kernels cannot see errno.
void markPure(llvm::Function &Declaration);

} // namespace kcc::detail
