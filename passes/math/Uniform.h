// The arithmetic of --math=uniform.
#pragma once

namespace llvm {
class Module;
} // namespace llvm

namespace kcc::detail {

/// Needs the math library linked. Leaves no floating-point choice to an optimiser or a back end:
/// what may be fused is fused, nothing else may be, and casts to integers saturate.
void makeArithmeticUniform(llvm::Module &M);

} // namespace kcc::detail
