// Finds the grid loops in which iteration i touches element i of some arguments.
#pragma once

#include "passes/gpu/Footprint.h"
#include "passes/ir/Facts.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Instructions.h>

namespace kcc::detail {

/// The loads and stores that every iteration makes to its own element of one argument. The loads
/// may all come first, and the stores last.
struct Sweep {
  llvm::LoadInst *Data; ///< From the argument block.
  uint64_t ElementBytes;
  /// Each with its offset in the element, in the order in which they run.
  llvm::SmallVector<std::pair<llvm::Instruction *, uint64_t>> Accesses;
};

/// `for (Position = rank; Position < Extent; Position += threads)`, tested in its header.
struct ElementwiseLoop {
  llvm::Loop *Loop;
  llvm::PHINode *Position;
  llvm::Value *Extent;
  llvm::SmallVector<Sweep> Sweeps;
  unsigned Cost; ///< Of one iteration, in instructions.
};

/// Nothing if the loop has another form, or if runs of iterations would spread its other accesses.
/// \p Threads is the number of threads. Holds only if the arguments do not overlap.
std::optional<ElementwiseLoop> findElementwiseLoop(llvm::Loop &L, llvm::PHINode &Position,
                                                   llvm::Value &Threads, const Footprints &Memory,
                                                   const llvm::DominatorTree &Dominators);

/// A loop that only stores to one argument also works in place: where that is the same memory as
/// some others, which it reads first. Gives a bit for each of those arguments and that one, or 0.
uint64_t argumentsThatMayCoincide(const ElementwiseLoop &Found, const KernelFacts &Kernel,
                                  const Footprints &Memory, const llvm::DominatorTree &Dominators);

} // namespace kcc::detail
