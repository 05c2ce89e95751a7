#include "passes/cpu/simd/Shapes.h"
#include "passes/cpu/simd/Vectorise.h"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace kcc::detail::simd {

/// LLVM does better only with a plain loop over small elements, of which it takes more at once.
static bool gainsFromGangs(const Loop *Piece, const DominatorTree &Dominators) {
  const auto MustStayInOrder = [](const PHINode &Carried) {
    return Carried.getType()->isFloatingPointTy();
  };
  if (!Piece->isInnermost() || !Piece->getExitingBlock() || !Piece->getLoopLatch() ||
      any_of(Piece->getHeader()->phis(), MustStayInOrder))
    return true;
  bool HasSmallElements = false;
  for (const BasicBlock *Block : Piece->blocks())
    for (const Instruction &I : *Block) {
      if (!isa<LoadInst, StoreInst>(I))
        continue;
      if (!Dominators.dominates(Block, Piece->getLoopLatch()))
        return true;
      HasSmallElements |= I.getDataLayout().getTypeStoreSize(getLoadStoreType(&I)) < 4;
    }
  return !HasSmallElements;
}

static bool wantsGangs(const Function &Thread, const LoopInfo &Loops,
                       const DominatorTree &Dominators) {
  return any_of(instructions(Thread), [&](const Instruction &I) {
    const Loop *Dealing = Loops.getLoopFor(I.getParent());
    return calleeName(I) == "kcc_device_grid_continues" && Dealing &&
           any_of(Dealing->getSubLoops(),
                  [&](const Loop *Piece) { return gainsFromGangs(Piece, Dominators); });
  });
}

bool prepareForLanes(Function &Thread, const KernelDescription &Kernel, SimdPolicy Policy) {
  const DominatorTree Dominators(Thread);
  const LoopInfo Loops(Dominators);
  const bool HasGridLoop = Kernel.Flags & abi::has_grid_loop;
  // Where the length of a run is fixed, so is the thread that gets each iteration.
  const bool KeepsGangs = HasGridLoop && Kernel.CpuRunLength == 0 && Policy != SimdPolicy::Never &&
                          (Policy == SimdPolicy::Always || wantsGangs(Thread, Loops, Dominators));

  for (Instruction &I : make_early_inc_range(instructions(Thread))) {
    const StringRef Name = calleeName(I);
    Value *Answer = nullptr;
    if (Name == "kcc_device_grid_continues")
      Answer = I.getOperand(0);
    else if (Name == "kcc_device_run_length" && Kernel.CpuRunLength != 0)
      Answer = ConstantInt::get(I.getType(), Kernel.CpuRunLength);
    else if (!KeepsGangs && (Name == "kcc_device_gang_size" || Name == "kcc_device_gang_lane"))
      Answer = ConstantInt::get(I.getType(), Name == "kcc_device_gang_size" ? 1 : 0);
    if (Answer) {
      I.replaceAllUsesWith(Answer);
      I.eraseFromParent();
    }
  }
  return Policy != SimdPolicy::Never &&
         (KeepsGangs || Kernel.CpuRunLength == 1 || (Kernel.Flags & abi::uses_thread_index));
}

} // namespace kcc::detail::simd
