// A copy of what a thread runs from the start of a region up to its next wait or its return.
#pragma once

#include "passes/cpu/Barriers.h"

#include <llvm/Transforms/Utils/ValueMapper.h>

namespace kcc::detail {

/// The blocks of the region at \p Start, which comes first.
llvm::SmallVector<llvm::BasicBlock *> regionFrom(llvm::BasicBlock &Start, const Cuts &Regions);

/// The number of the wait with which an original block ends.
std::optional<size_t> waitThatEnds(const llvm::BasicBlock &Block, const Cuts &Regions);

struct RegionCopy {
  /// \p Copy gives the thread's own place for each of its variables. Each way out leads to
  /// \p NextThread.
  RegionCopy(llvm::BasicBlock &Start, const Cuts &Regions, llvm::ValueToValueMapTy &Copy,
             llvm::BasicBlock &NextThread);

  /// Answers the queries of the thread's place. \p WarpStart is a multiple of 32, or null.
  void useIndices(llvm::ArrayRef<llvm::Value *> Index, llvm::Value *WarpStart) const;

  /// The time of LLVM's vectoriser grows with the square of their number.
  bool hasManyAccesses() const;
  /// Between barriers, threads may not depend on one another's plain accesses.
  void markParallel(llvm::BranchInst &Latch) const;

  llvm::SmallVector<llvm::BasicBlock *> Body;
  /// The branches by which a thread leaves, with the numbers of the waits.
  llvm::SmallVector<std::pair<size_t, llvm::Instruction *>> Waits;
  llvm::SmallVector<llvm::Instruction *> Returns;
};

} // namespace kcc::detail
