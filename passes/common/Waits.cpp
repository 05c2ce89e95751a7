#include "passes/common/Waits.h"

#include "passes/common/Uniformity.h"
#include "passes/ir/Primitives.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace kcc::detail {

SmallVector<CallInst *> endBlocksAtWaits(Function &Thread) {
  SmallVector<CallInst *> Waits;
  for (Instruction &I : instructions(Thread))
    if (auto *Call = dyn_cast<CallInst>(&I); Call && isWait(Call->getCalledFunction()))
      Waits.push_back(Call);
  for (CallInst *Wait : Waits)
    Wait->getParent()->splitBasicBlock(Wait->getNextNode(), "resume");
  return Waits;
}

bool threadsMayLeave(const Function &Thread, const GoalFlow &ToWait, const Divergence &Varying) {
  const GoalFlow ToReturn(Thread);
  return any_of(Thread, [&](const BasicBlock &Block) {
    const bool Parts = Varying.varies(*Block.getTerminator()) || Varying.isGuarded(Block);
    return Parts && ToWait.leadsToGoal(Block) &&
           any_of(successors(&Block), [&](const BasicBlock *Next) {
             return !ToWait.leadsToGoal(*Next) && ToReturn.leadsToGoal(*Next);
           });
  });
}

GoalFlow flowTo(const Function &Thread, ArrayRef<CallInst *> Waits) {
  return {Thread, [&](const BasicBlock &Block) {
            return is_contained(Waits, Block.getTerminator()->getPrevNode());
          }};
}

bool waitsTogether(Function &Thread, const GoalFlow &ToWait) {
  return divergenceInBlock(Thread, ToWait, Races::Ignored).alwaysRejoins();
}

bool allThreadsReachEachWait(Function &Thread) {
  removeUnreachableBlocks(Thread);
  const GoalFlow ToWait = flowTo(Thread, endBlocksAtWaits(Thread));
  return waitsTogether(Thread, ToWait) &&
         !threadsMayLeave(Thread, ToWait,
                          Divergence(ToWait, divergenceSeeds(Thread, Races::Tolerated)));
}

} // namespace kcc::detail
