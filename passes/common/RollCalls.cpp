#include "passes/common/RollCalls.h"

#include "passes/common/Waits.h"
#include "passes/ir/CombineFlags.h"
#include "passes/ir/Primitives.h"

#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace kcc::detail {

static bool isRollCall(const Instruction &I) {
  return primitiveOf(I) == Primitive::Ballot && isa<ConstantInt>(I.getOperand(0)) &&
         !cast<ConstantInt>(I.getOperand(0))->isZero();
}

static bool hasWholeWarps(std::array<uint32_t, 3> FixedBlock) {
  return FixedBlock[0] != 0 && FixedBlock[0] * FixedBlock[1] * FixedBlock[2] % WarpSize == 0;
}

/// Only a block's last warp can lack lanes.
static Value *existingLanes(IRBuilder<> &B, std::array<uint32_t, 3> FixedBlock) {
  Value *All = B.getInt32(~0U);
  if (hasWholeWarps(FixedBlock))
    return All;
  Value *Threads = B.getInt32(1), *Number = B.getInt32(0);
  for (const int Axis : {2, 1, 0}) {
    Value *Extent = callPrimitive(B, Primitive::BlockDim, B.getInt32(Axis));
    Threads = B.CreateMul(Threads, Extent);
    Number = B.CreateAdd(B.CreateMul(Number, Extent),
                         callPrimitive(B, Primitive::ThreadIdx, B.getInt32(Axis)));
  }
  Value *OfLast = B.CreateNot(B.CreateShl(All, B.CreateAnd(Threads, WarpSize - 1)));
  return B.CreateSelect(B.CreateICmpULT(Number, B.CreateAnd(Threads, ~(WarpSize - 1))), All,
                        OfLast);
}

bool foldRollCalls(Function &Thread, std::array<uint32_t, 3> FixedBlock) {
  if (none_of(instructions(Thread), isRollCall) || !allThreadsReachEachWait(Thread))
    return false;
  for (Instruction &I : make_early_inc_range(instructions(Thread)))
    if (isRollCall(I)) {
      IRBuilder<> B(&I);
      I.replaceAllUsesWith(existingLanes(B, FixedBlock));
      I.eraseFromParent();
    }
  return true;
}

void foldGpuRollCalls(Function &Thread, KernelFacts &Kernel) {
  // There a thread that fails leaves the others running. Without a fixed shape the vote is cheaper.
  if ((Kernel.Flags & abi::can_fail) || !hasWholeWarps(Kernel.FixedBlock))
    return;
  const auto Combines = [](const Instruction &I) { return has(primitiveOf(I), trait::Combines); };
  if (!foldRollCalls(Thread, Kernel.FixedBlock) &&
      (none_of(instructions(Thread), Combines) || !allThreadsReachEachWait(Thread)))
    return;
  constexpr unsigned FlagsOperand = 2;
  for (Instruction &I : make_filter_range(instructions(Thread), Combines))
    I.setOperand(FlagsOperand,
                 IRBuilder<>(&I).CreateOr(I.getOperand(FlagsOperand), combine::AllTakePart));
}

} // namespace kcc::detail
