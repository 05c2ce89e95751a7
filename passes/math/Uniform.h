// Takes floating-point choices away from the back ends; --math=uniform leaves them none.
#pragma once

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace kcc::detail {

/// Makes casts to integers saturate, with 0 for NaN.
void saturateCasts(llvm::Function &F);

/// Stops a processor without the instruction from splitting an explicit fma under --math=fast.
void keepFmaFused(llvm::Module &M);

/// Needs the math library linked. Leaves no floating-point choice to an optimiser or a back end:
/// what may be fused is fused, nothing else may be, and casts to integers saturate.
void makeArithmeticUniform(llvm::Module &M);

} // namespace kcc::detail
