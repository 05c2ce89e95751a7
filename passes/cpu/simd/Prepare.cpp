#include "passes/cpu/BlockPlan.h"
#include "passes/cpu/simd/Variations.h"
#include "passes/cpu/simd/Vectorise.h"
#include "passes/ir/Primitives.h"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace kcc::detail::simd {

/// Whether an index is clamped or wrapped in each iteration.
static bool isChosenIn(const Value &Address, const Loop &Piece, unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 6;
  const auto *I = dyn_cast<Instruction>(&Address);
  if (!I || !Piece.contains(I) || isa<PHINode, LoadInst>(I) || Depth == MaxDepth)
    return false;
  return isa<SelectInst, MinMaxIntrinsic>(I) || any_of(I->operands(), [&](const Value *Input) {
           return isChosenIn(*Input, Piece, Depth + 1);
         });
}

/// LLVM can vectorise a plain innermost loop, and does better where many of the elements are
/// small, by taking more at once.
static Prospect prospectOf(const Loop &Piece, const DominatorTree &Dominators) {
  const auto MustStayInOrder = [](const PHINode &Carried) {
    return Carried.getType()->isFloatingPointTy();
  };
  if (!Piece.isInnermost() || !Piece.getExitingBlock() || !Piece.getLoopLatch() ||
      any_of(Piece.getHeader()->phis(), MustStayInOrder))
    return Prospect::Good;
  unsigned Small = 0, Large = 0;
  for (const BasicBlock *Block : Piece.blocks())
    for (const Instruction &I : *Block) {
      if (!isa<LoadInst, StoreInst>(I))
        continue;
      if (!Dominators.dominates(Block, Piece.getLoopLatch()) ||
          isChosenIn(*getLoadStorePointerOperand(&I), Piece))
        return Prospect::Good;
      ++(I.getDataLayout().getTypeStoreSize(getLoadStoreType(&I)) < 4 ? Small : Large);
    }
  return Small != 0 && 4 * Small >= Large ? Prospect::None : Prospect::LikeLlvms;
}

static Prospect prospectOfGridLoops(Function &Thread) {
  const DominatorTree Dominators(Thread);
  const LoopInfo Loops(Dominators);
  Prospect Best = Prospect::None;
  for (const Instruction &I : instructions(Thread))
    if (primitiveOf(I) == Primitive::GridContinues)
      if (const Loop *Dealing = Loops.getLoopFor(I.getParent()))
        for (const Loop *Piece : Dealing->getSubLoops())
          Best = std::max(Best, prospectOf(*Piece, Dominators));
  return Best;
}

Prospect prepareForLanes(Function &Thread, BlockPlan &Kernel) {
  const SimdPolicy Policy = Kernel.Policy;
  // A run of one iteration belongs to one thread.
  Prospect OfGangs = Prospect::None;
  if ((Kernel.Flags & abi::has_grid_loop) && Kernel.CpuRunLength != 1 &&
      Policy != SimdPolicy::Never)
    OfGangs = Policy == SimdPolicy::Always ? Prospect::Good : prospectOfGridLoops(Thread);
  const bool KeepsGangs = Kernel.KeepsGangs = OfGangs != Prospect::None;

  for (Instruction &I : make_early_inc_range(instructions(Thread))) {
    const std::optional<Primitive> Asked = primitiveOf(I);
    Value *Answer = nullptr;
    if (Asked == Primitive::GridContinues)
      Answer = I.getOperand(0);
    else if (Asked == Primitive::RunLength && Kernel.CpuRunLength != 0)
      Answer = ConstantInt::get(I.getType(), Kernel.CpuRunLength);
    else if (!KeepsGangs && (Asked == Primitive::GangSize || Asked == Primitive::GangLane))
      Answer = ConstantInt::get(I.getType(), Asked == Primitive::GangSize ? 1 : 0);
    if (Answer) {
      I.replaceAllUsesWith(Answer);
      I.eraseFromParent();
    }
  }
  if (KeepsGangs || Policy == SimdPolicy::Never)
    return OfGangs;
  return Kernel.CpuRunLength == 1 || (Kernel.Flags & abi::uses_thread_index) ? Prospect::Good
                                                                             : Prospect::None;
}

} // namespace kcc::detail::simd
