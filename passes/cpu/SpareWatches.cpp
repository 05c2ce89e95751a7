#include "passes/cpu/SpareWatches.h"

#include "passes/check/Hints.h"
#include "passes/ir/Primitives.h"
#include "passes/support/Functions.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace kcc::detail {

static bool isWatch(const Function *F) {
  using enum Primitive;
  return is_contained({WatchAccess, WatchFence, WatchIteration, WatchCall, WatchStack},
                      primitiveOf(*F));
}

bool isWatched(const Instruction &I) {
  const auto *Call = dyn_cast<CallInst>(&I);
  return Call &&
         (!Call->getCalledFunction() || any_of(calleesOf(*Call->getCalledFunction()), isWatch));
}

static bool spare(const CallInst &Access, uint64_t Written, Spared &So) {
  enum : unsigned { ArgumentsOperand = 4, HintsOperand };
  const uint64_t Read = cast<ConstantInt>(Access.getArgOperand(ArgumentsOperand))->getZExtValue();
  const uint64_t Hints = cast<ConstantInt>(Access.getArgOperand(HintsOperand))->getZExtValue();
  if (Hints & hint::OwnElement)
    So.Solitary |= uint64_t{1} << (Hints >> hint::ArgumentShift);
  else if (Hints & hint::AlikeInBlocks)
    So.Shared = true;
  else if (Read != 0 && (Read & Written) == 0)
    So.Unwritten |= Read;
  else
    return false;
  return true;
}

/// Iterations matter only to the accesses in them.
static void spareIterations(Function &Copy) {
  const DominatorTree Dominators(Copy);
  const LoopInfo Loops(Dominators);
  SmallVector<Instruction *> Marks;
  for (Instruction &I : instructions(Copy))
    if (primitiveOf(I) == Primitive::WatchIteration || primitiveOf(I) == Primitive::WatchLoop)
      Marks.push_back(&I);
  const auto Matters = [&](const Instruction *Mark) {
    const Loop *Around = Loops.getLoopFor(Mark->getParent());
    return !Around || any_of(Around->getOutermostLoop()->blocks(), [&](const BasicBlock *Block) {
      return any_of(*Block, [&](auto &I) { return !is_contained(Marks, &I) && isWatched(I); });
    });
  };
  if (none_of(Marks, Matters))
    for_each(Marks, std::mem_fn(&Instruction::eraseFromParent));
}

Spared spareWatches(Function &Copy, const KernelFacts &Kernel) {
  uint64_t Written = 0;
  for (const auto &[Number, Argument] : enumerate(ArrayRef(Kernel.Memory).take_front(64)))
    Written |= uint64_t{may_write(Argument.Layout.use)} << Number;
  Spared So;
  for (Instruction &I : make_early_inc_range(instructions(Copy)))
    if (primitiveOf(I) == Primitive::WatchAccess && spare(cast<CallInst>(I), Written, So))
      I.eraseFromParent();
  spareIterations(Copy);
  return So;
}

} // namespace kcc::detail
