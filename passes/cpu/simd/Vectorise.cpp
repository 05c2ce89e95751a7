#include "passes/cpu/simd/Vectorise.h"

#include "passes/cpu/simd/ThreadLoop.h"

#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include <list>

using namespace llvm;

namespace kcc::detail::simd {

constexpr StringLiteral HasLanesQuery = "kcc.has_lanes";

static std::list<ThreadLoop> findThreadLoops(const LoopInfo &Loops,
                                             const KernelDescription &Kernel) {
  std::list<ThreadLoop> Found;
  for (Loop *L : Loops.getLoopsInPreorder())
    for (Instruction &I : *L->getHeader())
      if (calleeName(I) == "kcc_cpu_enter_thread" && !hasDisableAllTransformsHint(L))
        Found.emplace_back(*L, cast<CallInst>(I), Kernel);
  return Found;
}

Value *askHasLanes(IRBuilderBase &B) {
  CallInst *Query = callLibrary(B, HasLanesQuery, {}, B.getInt1Ty());
  declareQuery(*Query->getCalledFunction());
  Query->getCalledFunction()->setSpeculatable();
  return Query;
}

void vectoriseThreadLoops(Function &Block, ArrayRef<AllocaInst *> Private,
                          KernelDescription &Kernel, SimdPolicy Policy, Prospect Expected) {
  Optimiser Opt;
  FunctionAnalysisManager &Analyses = Opt.functionAnalyses();
  std::list<ThreadLoop> Loops = findThreadLoops(Analyses.getResult<LoopAnalysis>(Block), Kernel);
  const auto Refuses = [&](StringRef Obstacle, const Estimate &Cost) {
    if (Obstacle.empty() && Policy != SimdPolicy::Always && !Cost.favoursLanes())
      Obstacle = "scattered accesses or scalar operations would make lanes no faster";
    if (Kernel.CpuLanesObstacle.empty())
      Kernel.CpuLanesObstacle = Obstacle;
    return !Obstacle.empty();
  };

  Estimate OfDealt;
  StringRef DealtObstacle;
  unsigned GangSize = MaxLanes;
  Loops.remove_if([&](ThreadLoop &L) {
    const StringRef Obstacle = L.analyse(Private, Kernel, Analyses);
    if (!L.isDealt())
      return (Policy != SimdPolicy::Always && L.suitsLlvm(Kernel)) || Refuses(Obstacle, L.cost());
    DealtObstacle = Obstacle.empty() ? DealtObstacle : Obstacle;
    OfDealt.Scalar += L.cost().Scalar;
    OfDealt.Lanes += L.cost().Lanes;
    GangSize = std::min(GangSize, L.bestWidth(Kernel));
    return false;
  });
  if (any_of(Loops, std::mem_fn(&ThreadLoop::isDealt))) {
    if (Refuses(DealtObstacle, OfDealt)) {
      Loops.remove_if(std::mem_fn(&ThreadLoop::isDealt));
    } else {
      Kernel.CpuGangSize = GangSize;
      if (Expected == Prospect::Good || none_of(Loops, std::mem_fn(&ThreadLoop::isSaferWithLlvm)))
        Kernel.Flags |= abi::runs_gangs;
    }
  }

  SmallVector<AllocaInst *> Variables;
  for (ThreadLoop &L : Loops) {
    const unsigned Width = L.isDealt() ? GangSize : L.bestWidth(Kernel);
    L.addGangLoop(Width, Variables);
    Kernel.CpuLanes = std::max(Kernel.CpuLanes, Width);
  }
  DominatorTree Dominators(Block);
  PromoteMemToReg(Variables, Dominators);
}

void settleLanes(Module &M, bool HasLanes, Optimiser &Opt) {
  SmallSetVector<Function *, 8> Asking;
  for (CallInst *Query : callsOf(M, HasLanesQuery)) {
    Asking.insert(Query->getFunction());
    Query->replaceAllUsesWith(ConstantInt::getBool(M.getContext(), HasLanes));
    Query->eraseFromParent();
  }
  FunctionPassManager Folding;
  cantFail(Opt.builder().parsePassPipeline(
      Folding, "sccp,instcombine<no-verify-fixpoint>,simplifycfg,adce"));
  for (Function *F : Asking)
    Folding.run(*F, Opt.functionAnalyses());
  Opt.functionAnalyses().clear();
}

} // namespace kcc::detail::simd
