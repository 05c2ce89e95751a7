#pragma once

#include <llvm/IR/Module.h>

namespace kcc::detail {

/// Rewrites the bfloat16 instructions of sm_80, which kcc/half.hpp uses where the GPU has them, as
/// float and integer code. Leaves no conversion to bfloat, for which libgcc 12 has no helper.
void lowerSmallFloats(llvm::Module &M);

} // namespace kcc::detail
