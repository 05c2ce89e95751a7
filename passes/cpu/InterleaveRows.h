// Runs several rows of a block in step, where each row is straight-line code that loads the same
// vectors, or columns of a tile. They then share those loads, and one row's arithmetic hides
// another's latency.
#pragma once

#include <llvm/IR/PassManager.h>

namespace kcc::detail {

/// On a loop whose iterations are different threads, which share no variable.
inline constexpr llvm::StringLiteral RowsHint = "kcc.rows";

struct InterleaveRows : llvm::PassInfoMixin<InterleaveRows> {
  static llvm::PreservedAnalyses run(llvm::Function &F, llvm::FunctionAnalysisManager &Analyses);
};

} // namespace kcc::detail
