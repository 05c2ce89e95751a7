#include "passes/cpu/BlockPlan.h"

#include "passes/common/RollCalls.h"
#include "passes/common/SmallArrays.h"
#include "passes/cpu/Exchanges.h"
#include "passes/cpu/StrideLoops.h"
#include "passes/cpu/ThreadIndices.h"
#include "passes/cpu/WatchedLoops.h"
#include "passes/cpu/simd/NarrowCounters.h"
#include "passes/cpu/simd/Vectorise.h"
#include "passes/cpu/simd/ViewRows.h"
#include "passes/ir/Primitives.h"
#include "passes/support/Functions.h"
#include "passes/support/Optimiser.h"

#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace kcc::detail::planning {

static void takeGeneralPath(BlockPlan &Plan, StringRef Why) {
  Plan.Result.Path = BarrierPath::General;
  Plan.Result.WhyGeneral = Why;
}

static bool waits(Function &Thread) { return any_of(calleesOf(Thread), isWait); }

static bool fitsThreadStorage(const Function &Thread) {
  return none_of(instructions(Thread), [](const Instruction &I) {
    return isa<AllocaInst>(I) && cast<AllocaInst>(I).getAlign() > Align(128);
  });
}

static bool mayRunWarpsOneByOne(const Function &Thread, const BlockPlan &Plan) {
  return Plan.OfLanes != Prospect::None && !Plan.isChecked() && Plan.FixedBlock[0] != 0 &&
         Plan.FixedBlock[0] % WarpSize == 0 &&
         any_of(instructions(Thread), [](const Instruction &I) {
           return has(primitiveOf(I), trait::Waits) && !isWaitOfBlock(cast<CallInst>(I));
         });
}

void inlineBarrierCallers(Function &Thread, BlockPlan &Plan) {
  if (!waits(Thread))
    return;
  Plan.Result.Path = BarrierPath::Loops;
  if (const StringRef Obstacle = detail::inlineBarrierCallers(Thread); !Obstacle.empty())
    takeGeneralPath(Plan, Obstacle);
}

void boundPositions(Function &Thread, BlockPlan &Plan) {
  detail::boundPositions(Thread, Plan.FixedBlock, Plan.HasLikelyShape);
}

void prepareForLanes(Function &Thread, BlockPlan &Plan) {
  Plan.OfLanes = simd::prepareForLanes(Thread, Plan);
}

void putThreadsInside(Function &Thread, BlockPlan &Plan) {
  // Its barriers would hide races.
  if (Plan.OfLanes != Prospect::None && !Plan.isChecked())
    putThreadsInsideStrideLoops(Thread, Plan.FixedBlock);
}

void unrollAndPromote(Function &Thread, BlockPlan &Plan) {
  // The optimiser might merge two waits that the checker must tell apart. A kernel with such waits
  // takes the general path, and loses its quick copy.
  if ((Plan.isChecked() && !Plan.Unwatched.any()) ||
      (Plan.Result.Path == BarrierPath::None && Plan.OfLanes == Prospect::None))
    return;
  if (Plan.OfLanes != Prospect::None)
    simd::hideExtensions(Thread);
  Optimiser Opt(Plan.Machine);
  Opt.builder()
      .buildFunctionSimplificationPipeline(OptimizationLevel::O2, ThinOrFullLTOPhase::None)
      .run(Thread, Opt.functionAnalyses());
  simd::restoreExtensions(Thread);
}

void unrollForLanes(Function &Thread, BlockPlan &Plan) {
  // Each variant compiles the result twice: with lanes and without.
  constexpr double MostInstructions = 1'000;
  if (Plan.OfLanes == Prospect::None || !hasSmallArray(Thread))
    return;
  if (unrollOverSmallArrays(Thread, MostInstructions))
    unrollAndPromote(Thread, Plan);
}

void foldRollCalls(Function &Thread, BlockPlan &Plan) {
  if (detail::foldRollCalls(Thread, Plan.FixedBlock))
    unrollAndPromote(Thread, Plan);
}

void copyLoopsAlongViews(Function &Thread, BlockPlan &Plan) {
  if (Plan.OfLanes != Prospect::None)
    simd::copyLoopsAlongViews(Thread, Plan);
}

void separateLanes(Function &Thread, BlockPlan &Plan) {
  if (mayRunWarpsOneByOne(Thread, Plan))
    detail::separateLanes(Thread);
}

void splitAtBarriers(Function &Thread, BlockPlan &Plan) {
  if (Plan.Result.Path == BarrierPath::Loops && !fitsThreadStorage(Thread))
    return takeGeneralPath(Plan, "a local variable is aligned to more than 128 bytes");
  std::optional<Cuts> Regions =
      detail::splitAtBarriers(Thread, !Plan.isChecked(), mayRunWarpsOneByOne(Thread, Plan));
  if (!Regions)
    return takeGeneralPath(
        Plan, Plan.isChecked()
                  ? "it is built with --check, and threads may wait at different places"
                  : "threads may wait for the block at different places");
  Plan.Regions = std::move(*Regions);
  if (Plan.isChecked())
    watchInLoops(Thread, Plan.Regions);
  for (Instruction &I : Thread.getEntryBlock())
    if (isa<AllocaInst>(I) && !is_contained(Plan.Regions.PerThread, &I) &&
        !is_contained(Plan.Regions.Uniform, &I))
      Plan.Private.push_back(cast<AllocaInst>(&I));
}

void wrapInThreadLoops(Function &Thread, BlockPlan &Plan) {
  Plan.Warps = Plan.Regions.Warps;
  Plan.Result.ThreadStorageBytes =
      detail::wrapInThreadLoops(Thread, std::exchange(Plan.Regions, {}), Plan.FixedBlock);
}

void vectoriseThreadLoops(Function &Block, BlockPlan &Plan) {
  if (Plan.OfLanes != Prospect::None)
    simd::vectoriseThreadLoops(Block, Plan);
}

} // namespace kcc::detail::planning
