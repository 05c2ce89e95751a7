// One of the loops over a row of threads, from its analysis to its loop over gangs.
#pragma once

#include "passes/cpu/BlockPlan.h"
#include "passes/cpu/simd/Estimate.h"
#include "passes/cpu/simd/Gang.h"

namespace kcc::detail::simd {

class ThreadLoop {
public:
  /// \p Enter is the call of Primitive::CpuEnterThread in the loop's header.
  ThreadLoop(llvm::Loop &Threads, llvm::CallInst &Enter, const BlockPlan &Kernel);

  /// Returns why lanes cannot run the loop, or an empty string. Keeps the analyses valid.
  llvm::StringRef analyse(const BlockPlan &Kernel, llvm::FunctionAnalysisManager &Analyses);

  /// It takes part in a grid loop, and so must agree with the kernel's others on the gang.
  bool isDealt() const { return IsDealt; }
  const Estimate &cost() const { return Cost; }

  /// LLVM unrolls a plain loop further, and ends it early at a guard. But it would unroll the loop
  /// over a short row before it could vectorise it, and gives up where warps take turns.
  bool suitsLlvm(const BlockPlan &Kernel) const;
  /// Rows may turn out short, and views strided, which costs a gang more than it does LLVM's loop.
  /// But LLVM gathers wherever an index is clamped or wrapped, and runs one vector of math at a
  /// time.
  bool isSaferWithLlvm() const;
  unsigned bestWidth(const BlockPlan &Kernel) const;

  /// Prepares for MaxLanes if that would gain. Otherwise it gives false and changes nothing.
  bool doubleLanes(const BlockPlan &Kernel, llvm::FunctionAnalysisManager &Analyses);

  /// Adds to \p Variables those that should then become registers.
  void addGangLoop(unsigned Width, llvm::SmallVectorImpl<llvm::AllocaInst *> &Variables);

private:
  void findVariations(const BlockPlan &Kernel, const llvm::LoopInfo &Loops, unsigned MostLanes);
  /// Has the body, and the failures that it leads to, reach each private variable through an
  /// instruction in the loop, which can then differ by lane. Returns the bytes of those.
  uint64_t addOwnAddresses(llvm::ArrayRef<llvm::AllocaInst *> Private);
  llvm::SmallVector<const llvm::Value *> defineSeeds(Gang &G, llvm::Value &First) const;
  /// For a scalar loop that runs only where gangs have one thread.
  void assumeNoGangs();

  llvm::Loop &Threads;
  llvm::CallInst &Enter;
  llvm::PHINode &Index;
  llvm::BranchInst &Latch;
  llvm::Value &Extent;
  const bool IsDealt;
  bool IsWarp = false; ///< It is over one warp, which may be one gang.
  llvm::SmallVector<llvm::GetElementPtrInst *> OwnAddresses;
  std::unique_ptr<Flow> Control;
  std::unique_ptr<Variations> Known;
  std::unique_ptr<Tactics> Plan;
  Estimate Cost;
};

} // namespace kcc::detail::simd
