#pragma once

#include <llvm/IR/Function.h>

namespace kcc::detail {

/// Needs inlining done. Makes the block's shape a constant in a thread function.
void foldBlockShape(llvm::Function &Thread, std::array<uint32_t, 3> Shape);

} // namespace kcc::detail
