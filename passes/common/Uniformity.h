// Which values of a thread function are the same in all threads of a block.
#pragma once

#include "passes/ir/Divergence.h"

namespace kcc::detail {

enum class Races {
  /// Threads that load from one address between two barriers get one value. That holds for any
  /// load that decides where a correct program waits.
  Ignored,
  /// They may not, as when only one thread goes on to use what all have loaded.
  Tolerated,
};

/// The instructions that give each thread a value of its own.
llvm::SmallVector<const llvm::Value *> divergenceSeeds(llvm::Function &Thread, Races Assumption);

/// Whether it is a reduction of the block, which gives all threads one value.
bool givesBlockTotal(const llvm::Instruction &I);

/// What differs between the threads of a block.
Divergence divergenceInBlock(llvm::Function &Thread, const GoalFlow &Flow, Races Assumption);

/// Whether a call may give threads different results from the same arguments and memory.
bool mayAnswerEachThreadDifferently(llvm::Function &Callee);

} // namespace kcc::detail
