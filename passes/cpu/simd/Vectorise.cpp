#include "passes/cpu/simd/Vectorise.h"

#include "passes/cpu/simd/Method.h"
#include "passes/cpu/simd/ThreadLoop.h"
#include "passes/ir/Primitives.h"
#include "passes/math/Math.h"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include <list>

using namespace llvm;

namespace kcc::detail::simd {

static std::list<ThreadLoop> findThreadLoops(const LoopInfo &Loops, const BlockPlan &Kernel) {
  std::list<ThreadLoop> Found;
  for (Loop *L : Loops.getLoopsInPreorder())
    for (Instruction &I : *L->getHeader())
      if (primitiveOf(I) == Primitive::CpuEnterThread && !hasDisableAllTransformsHint(L))
        Found.emplace_back(*L, cast<CallInst>(I), Kernel);
  return Found;
}

/// A vector math function rounds in its own way, and a partial result depends on the dealing.
static bool givesSameBitsInGangs(Function &Block, const BlockPlan &Kernel) {
  const auto MayDiffer = [](const Instruction &I) {
    return (I.isAtomic() && !isa<LoadInst>(I)) ||
           (isa<CallInst>(I) && isLibraryMath(cast<CallInst>(I))) ||
           (isa<FPMathOperator>(I) && I.getFastMathFlags().any());
  };
  return (Kernel.IsSerial || Kernel.Role == KernelRole::Loop) && Kernel.PartialBytes == 0 &&
         none_of(calleesUnlessFailing(Block),
                 [&](Function *F) { return any_of(instructions(*F), MayDiffer); });
}

Value *askHasLanes(IRBuilderBase &B) {
  CallInst *Query = callPrimitive(B, Primitive::CpuHasLanes);
  Query->getCalledFunction()->setSpeculatable();
  return Query;
}

void vectoriseThreadLoops(Function &Block, BlockPlan &Kernel) {
  const SimdPolicy Policy = Kernel.Policy;
  Optimiser Opt;
  FunctionAnalysisManager &Analyses = Opt.functionAnalyses();
  std::list<ThreadLoop> Loops = findThreadLoops(Analyses.getResult<LoopAnalysis>(Block), Kernel);
  const auto Refuses = [&](StringRef Obstacle, const Estimate &Cost) {
    if (Obstacle.empty() && Policy != SimdPolicy::Always && !Cost.favoursLanes())
      Obstacle = "scattered accesses or scalar operations would make lanes no faster";
    if (Kernel.Result.WhyNoLanes.empty())
      Kernel.Result.WhyNoLanes = Obstacle;
    return !Obstacle.empty();
  };

  Estimate OfDealt;
  StringRef DealtObstacle;
  unsigned GangSize = UsualLanes;
  Loops.remove_if([&](ThreadLoop &L) {
    const StringRef Obstacle = L.analyse(Kernel, Analyses);
    if (!L.isDealt())
      return (Policy != SimdPolicy::Always && L.suitsLlvm(Kernel)) || Refuses(Obstacle, L.cost());
    DealtObstacle = Obstacle.empty() ? DealtObstacle : Obstacle;
    OfDealt.Scalar += L.cost().Scalar;
    OfDealt.Lanes += L.cost().Lanes;
    OfDealt.Records = std::max(OfDealt.Records, L.cost().Records);
    GangSize = std::min(GangSize, L.bestWidth(Kernel));
    return false;
  });
  if (any_of(Loops, std::mem_fn(&ThreadLoop::isDealt))) {
    const bool MayTry =
        DealtObstacle.empty() && Policy == SimdPolicy::Auto && givesSameBitsInGangs(Block, Kernel);
    const bool IsClose = MayTry && OfDealt.isClose();
    if (!IsClose && Refuses(DealtObstacle, OfDealt)) {
      Loops.remove_if(std::mem_fn(&ThreadLoop::isDealt));
    } else {
      const bool IsSafe = Kernel.OfLanes == Prospect::Good ||
                          none_of(Loops, std::mem_fn(&ThreadLoop::isSaferWithLlvm));
      const bool Doubles = Loops.size() == 1 && GangSize == UsualLanes &&
                           Loops.front().doubleLanes(Kernel, Analyses);
      Kernel.GangSize = GangSize = Doubles ? MaxLanes : GangSize;
      Kernel.Result.GangFlags =
          (IsSafe && (!IsClose || OfDealt.favoursLanes()) ? abi::runs_gangs : 0U) |
          (Doubles ? abi::runs_double_gangs : 0U) |
          (IsClose || (MayTry && !IsSafe) ? abi::may_try_gangs : 0U);
    }
  }

  SmallVector<AllocaInst *> Variables;
  for (ThreadLoop &L : Loops) {
    const unsigned Width = L.isDealt() ? GangSize : L.bestWidth(Kernel);
    L.addGangLoop(Width, Variables);
    Kernel.Result.Lanes = std::max(Kernel.Result.Lanes, Width);
  }
  DominatorTree Dominators(Block);
  PromoteMemToReg(Variables, Dominators);
}

void settleLanes(Module &M, bool HasLanes, Optimiser &Opt) {
  SmallSetVector<Function *, 8> Asking;
  for (CallInst *Query : callsOf(M, Primitive::CpuHasLanes)) {
    Asking.insert(Query->getFunction());
    Query->replaceAllUsesWith(ConstantInt::getBool(M.getContext(), HasLanes));
    Query->eraseFromParent();
  }
  for (Function *F : Asking)
    Opt.run("sccp,simplifycfg,sroa,early-cse,instcombine<no-verify-fixpoint>,simplifycfg,adce", *F);
}

} // namespace kcc::detail::simd
