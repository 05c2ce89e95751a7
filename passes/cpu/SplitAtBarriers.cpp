#include "passes/common/Uniformity.h"
#include "passes/common/Waits.h"
#include "passes/cpu/Barriers.h"
#include "passes/cpu/Exchanges.h"
#include "passes/cpu/LiveValues.h"
#include "passes/cpu/WarpTurns.h"
#include "passes/cpu/WarpUniformity.h"
#include "passes/ir/CombineFlags.h"
#include "passes/ir/Primitives.h"

#include <llvm/Transforms/Utils/Local.h>

#include <map>

using namespace llvm;

namespace kcc::detail {

/// Leaves the entry block with nothing but the function's variables.
static void separateVariables(Function &Thread) {
  BasicBlock &Entry = Thread.getEntryBlock();
  BasicBlock *Start = Entry.splitBasicBlock(Entry.begin(), "start");
  for (Instruction &I : make_early_inc_range(*Start))
    if (isa<AllocaInst>(I))
      I.moveBefore(Entry.getTerminator()->getIterator());
}

/// Each thread leaves its operands in variables; between two regions one call serves the block.
static void passOperandsInMemory(Function &Thread, Divergence &Varying, Cuts &Regions) {
  IRBuilder<> B(Thread.getEntryBlock().getTerminator());
  std::map<std::tuple<Type *, unsigned, bool>, AllocaInst *> Variables;
  const auto NewVariable = [&](Type *Word) {
    return IRBuilder<>(Thread.getEntryBlock().getTerminator())
        .CreateAlloca(Word, nullptr, "exchange");
  };
  for (CallInst *&Wait : Regions.Waits) {
    Type *Word = Wait->getType();
    if (Word->isVoidTy())
      continue;
    enum : unsigned { Given, Lane, Taken };
    const bool IsOfOneWarp = isWaitOfOneWarp(*Wait, Regions);
    const auto Variable = [&](unsigned Role) -> Value * {
      AllocaInst *&Known = Variables[{Word, Role, IsOfOneWarp}];
      if (Known)
        return Known;
      Known = NewVariable(Word);
      if (IsOfOneWarp)
        Regions.PerLane.push_back(Known);
      return Known;
    };
    const std::optional<Primitive> Kind = primitiveOf(*Wait);
    B.SetInsertPoint(Wait);
    B.CreateStore(Wait->getArgOperand(0), Variable(Given));
    if (Kind == Primitive::Shuffle)
      B.CreateStore(Wait->getArgOperand(1), Variable(Lane));
    const bool IsTotal = givesBlockTotal(*Wait);
    Value *Answer = IsTotal ? Regions.Uniform.emplace_back(NewVariable(Word)) : Variable(Taken);
    CallInst *Exchange = nullptr;
    if (has(Kind, trait::Combines)) {
      const unsigned Flags = (isWaitOfBlock(*Wait) ? combine::OfBlock : 0) |
                             (Word->isIntegerTy(64) ? combine::IsWide : 0);
      Exchange = callPrimitive(B, Primitive::CpuCombine,
                               {Variable(Given), Answer, Wait->getArgOperand(1),
                                B.CreateOr(Wait->getArgOperand(2), Flags)});
    } else {
      Exchange = callPrimitive(
          B, Kind == Primitive::Shuffle ? Primitive::CpuShuffle : Primitive::CpuBallot,
          {Variable(Given), Variable(Lane), Answer});
    }
    B.SetInsertPoint(Wait->getParent()->getSingleSuccessor()->begin());
    Value *Result = B.CreateLoad(Word, Answer);
    if (!IsTotal)
      Varying.addSeed(*Result);
    Wait->replaceAllUsesWith(Result);
    std::exchange(Wait, Exchange)->eraseFromParent();
  }
}

std::optional<Cuts> splitAtBarriers(Function &Thread, bool MayTakeTurns, bool MayRunOneByOne) {
  removeUnreachableBlocks(Thread);
  separateVariables(Thread);
  Cuts Regions;
  Regions.Waits = endBlocksAtWaits(Thread);
  if (Regions.Waits.empty())
    return Regions;

  // LLVM may have merged the calls of two branches into one with a choice of operators.
  const auto IsOpen = [](const CallInst *Wait) {
    return has(primitiveOf(*Wait), trait::Combines) &&
           !(isa<Function>(Wait->getArgOperand(1)) && isa<ConstantInt>(Wait->getArgOperand(2)));
  };
  if (any_of(Regions.Waits, IsOpen))
    return std::nullopt;
  const GoalFlow ToAnyWait = flowTo(Thread, Regions.Waits);
  if (MayRunOneByOne && !mayPoll(Thread) &&
      divergenceInWarp(Thread, ToAnyWait, Races::Ignored).alwaysRejoins())
    Regions.Warps = WarpOrder::OneByOne;
  else if (!waitsTogether(Thread, ToAnyWait))
    Regions.Warps = WarpOrder::InTurns;
  if (Regions.Warps == WarpOrder::InTurns &&
      (!MayTakeTurns || Regions.Waits.size() > turns::MostWaits))
    return std::nullopt;

  const GoalFlow ToWait =
      flowTo(Thread, to_vector(make_filter_range(Regions.Waits, [&](CallInst *Wait) {
               return Regions.Warps == WarpOrder::Together || isWaitOfBlock(*Wait);
             })));
  if (Regions.Warps != WarpOrder::Together && !waitsTogether(Thread, ToWait))
    return std::nullopt;
  Divergence Varying = divergenceInBlock(Thread, ToWait, Races::Tolerated);
  Regions.ThreadsMayLeave =
      Regions.Warps == WarpOrder::InTurns || threadsMayLeave(Thread, ToWait, Varying) ||
      (Regions.Warps == WarpOrder::OneByOne &&
       threadsMayLeave(Thread, ToAnyWait, divergenceInWarp(Thread, ToAnyWait, Races::Tolerated)));
  passOperandsInMemory(Thread, Varying, Regions);
  preserveAcrossWaits(Thread, Varying, Regions);
  return Regions;
}

} // namespace kcc::detail
