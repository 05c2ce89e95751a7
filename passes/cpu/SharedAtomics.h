// One worker runs all threads of a block, so nothing can interrupt an update of shared memory.
#pragma once

#include <llvm/IR/Function.h>

namespace kcc::detail {

/// Needs the thread loops made: the plain accesses that it leaves are not among those which
/// threads may make in any order.
void lowerSharedAtomics(llvm::Function &F);

} // namespace kcc::detail
