// Which threads of a block come to each wait in the body of a thread function.
#pragma once

#include "passes/ir/Divergence.h"

#include <llvm/IR/Instructions.h>

namespace kcc::detail {

/// Gives the waits, each of which then ends its block.
llvm::SmallVector<llvm::CallInst *> endBlocksAtWaits(llvm::Function &Thread);

/// For waits that end their blocks.
GoalFlow flowTo(const llvm::Function &Thread, llvm::ArrayRef<llvm::CallInst *> Waits);

/// Whether all threads that wait at once provably wait at the same place.
bool waitsTogether(llvm::Function &Thread, const GoalFlow &ToWait);

/// Whether some threads may return while others go on to a wait.
bool threadsMayLeave(const llvm::Function &Thread, const GoalFlow &ToWait,
                     const Divergence &Varying);

/// Whether all threads provably come to each wait that any of them reaches.
bool allThreadsReachEachWait(llvm::Function &Thread);

} // namespace kcc::detail
