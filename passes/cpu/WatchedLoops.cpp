#include "passes/cpu/WatchedLoops.h"

#include "passes/ir/Primitives.h"
#include "passes/support/Functions.h"
#include "runtime/abi/check.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace kcc::detail {

/// A thread that reads uninitialised memory stops, and the others go on to their next wait.
static void stopIfAsked(CallInst &Access) {
  constexpr unsigned FlagsOperand = 3;
  const auto *Flags = dyn_cast<ConstantInt>(Access.getArgOperand(FlagsOperand));
  if (Flags && Flags->getZExtValue() >> abi::piece_shift == 0)
    return;
  IRBuilder<> B(&Access);
  Access.setArgOperand(FlagsOperand,
                       B.CreateOr(Access.getArgOperand(FlagsOperand), abi::may_stop_thread));
  Instruction *End = SplitBlockAndInsertIfThen(&Access, std::next(Access.getIterator()),
                                               /*Unreachable=*/true);
  ReplaceInstWithInst(End, ReturnInst::Create(B.getContext()));
}

void watchInLoops(Function &Thread, Cuts &Regions) {
  SmallVector<CallInst *> Accesses;
  for (Instruction &I : make_early_inc_range(instructions(Thread))) {
    const std::optional<Primitive> Called = primitiveOf(I);
    if (Called == Primitive::WatchAccess)
      Accesses.push_back(cast<CallInst>(&I));
    if (Called == Primitive::WatchStart)
      Regions.Places = I.getOperand(0);
    // All threads wait at the same place.
    if (Called == Primitive::WatchStart || Called == Primitive::WatchWait)
      I.eraseFromParent();
  }
  for (CallInst *Access : Accesses)
    stopIfAsked(*Access);

  if (none_of(calleesOf(Thread),
              [](const Function *F) { return primitiveOf(*F) == Primitive::WatchIteration; }))
    return;
  for (Instruction &I : instructions(Thread))
    if (isa<ReturnInst>(I) || is_contained(Regions.Waits, &I)) {
      IRBuilder<> B(&I);
      callPrimitive(B, Primitive::CpuLeaveLoop);
    }
}

} // namespace kcc::detail
