#include "passes/pipelines/Cpu.h"

#include "passes/common/Context.h"
#include "passes/common/Division.h"
#include "passes/common/Questions.h"
#include "passes/common/Simplify.h"
#include "passes/cpu/BlendLocalStores.h"
#include "passes/cpu/CpuEntries.h"
#include "passes/cpu/InlineVectorMath.h"
#include "passes/cpu/InterleaveRows.h"
#include "passes/cpu/NarrowLoops.h"
#include "passes/cpu/PartialResults.h"
#include "passes/cpu/SharedMemory.h"
#include "passes/cpu/SmallFloats.h"
#include "passes/cpu/WidenMasks.h"
#include "passes/cpu/simd/ExposeStrides.h"
#include "passes/cpu/simd/GuardCostlyArms.h"
#include "passes/cpu/simd/OwnArrays.h"
#include "passes/cpu/simd/SplitMerges.h"
#include "passes/cpu/simd/StridedLoads.h"
#include "passes/ir/FactsMetadata.h"
#include "passes/support/ModuleTask.h"

#include <deque>

using namespace llvm;

namespace kcc::detail {

Pipeline cpuPipeline(BlockPlans &Cpu) {
  Pipeline P;
  const auto AddForLoops = [&](StringRef Name, void (&Run)(Function &, BlockPlan &)) {
    P.add(Name, [&](DeviceProgram &Program) { Cpu.forEachWithLoops(Program, Run); });
  };
  const auto AddForLanes = [&](StringRef Name, void (&Run)(Function &)) {
    P.add(Name, [&](DeviceProgram &Program) {
      Cpu.forEachWithLoops(Program, [&](Function &Thread, BlockPlan &Plan) {
        if (Plan.OfLanes != Prospect::None)
          Run(Thread);
      });
    });
  };
  // clang-format off
  P.add("find-costliest-lines", [&](DeviceProgram &Program) { Cpu.findCostliestLines(Program); }, Cpu.reports());
  P.add("retarget-to-host", [&](Module &M) { Cpu.retarget(M); });
  P.add("fold-for-cpu", [](Module &M) { foldDeviceKind(M, /*IsGpu=*/false); });
  P.add("lower-small-floats", lowerSmallFloats);
  P.add("define-division-overflow", defineDivisionOverflow);
  P.add("store-partial-results", storePartialResults);

  // Turn the function of a thread into the function of a block, with loops in place of barriers.
  AddForLoops("inline-barrier-callers", planning::inlineBarrierCallers);
  P.add("copy-for-likely-blocks", [&](DeviceProgram &Program) { Cpu.addQuickCopies(Program); });
  AddForLoops("bound-positions", planning::boundPositions);
  AddForLoops("prepare-for-lanes", planning::prepareForLanes);
  AddForLoops("put-threads-inside", planning::putThreadsInside);
  AddForLoops("unroll-and-promote", planning::unrollAndPromote);
  AddForLoops("unroll-for-lanes", planning::unrollForLanes);
  AddForLoops("fold-roll-calls", planning::foldRollCalls);
  AddForLanes("guard-costly-arms", simd::guardCostlyArms);
  AddForLanes("expose-strides", simd::exposeStrides);
  AddForLoops("copy-loops-along-views", planning::copyLoopsAlongViews);
  AddForLanes("expand-local-transfers", simd::expandLocalTransfers);
  AddForLanes("split-struct-merges", simd::splitStructMerges);
  AddForLoops("separate-lanes", planning::separateLanes);
  AddForLoops("split-at-barriers", planning::splitAtBarriers);
  AddForLoops("wrap-in-thread-loops", planning::wrapInThreadLoops);
  AddForLoops("vectorise-thread-loops", planning::vectoriseThreadLoops);
  P.add("drop-useless-copies", [&](DeviceProgram &Program) { Cpu.dropUselessCopies(Program); });

  // One worker runs a whole block, so its shared memory is that worker's own.
  P.addForFunctions("lower-shared-atomics", lowerSharedAtomics);
  P.add("move-shared-to-stack", [&](DeviceProgram &Program) { Cpu.moveSharedToStack(Program); });

  P.add("link-cpu-library", linkCpuLibrary);
  P.add("pass-cpu-context", passContextAsParameter);
  P.add("add-cpu-entries", [&](DeviceProgram &Program) { addCpuEntries(*Program.IR, Cpu.of(Program)); });
  P.addVerifier("verify-cpu-entries");

  // What does not depend on the vector width is done once, for the least of the variants.
  P.add("inline-cpu-entries", inlineWrappers);
  P.add("simplify-for-cpu", [&](Module &M) { Cpu.simplify(M); });
  P.add("narrow-loops", [&](Module &M) { Cpu.optimise(M, "loop-simplify", NarrowLoops()); });
  P.add("interleave-rows", [&](Module &M) { Cpu.optimise(M, "simplifycfg,loop(indvars,loop-deletion),adce", InterleaveRows()); });
  // The common subexpressions are the loads that the rows share.
  P.add("lower-strided-loads", [&](Module &M) { Cpu.optimise(M, "early-cse<memssa>", simd::LowerStridedLoads()); });
  // clang-format on
  return P;
}

Pipeline cpuVariantPipeline(VariantOptimiser &Variant) {
  Pipeline P;
  P.add("settle-lanes", [&](Module &M) { Variant.settleLanes(M); });
  P.add("optimise-for-cpu", [&](Module &M) { Variant.optimise(M); });
  P.addForKernels("stream-stores", [&](Function &Entry, KernelFacts &Kernel) {
    Variant.streamStores(Entry, Kernel);
  });
  P.add("inline-vector-math", inlineVectorMath, Variant.fuses());
  P.add(
      "blend-local-stores", [](Module &M) { for_each(M, blendLocalStores); },
      !Variant.hasMaskRegisters());
  P.add("widen-masks", [&](Module &M) { Variant.widenMasks(M); }, !Variant.hasMaskRegisters());
  return P;
}

Expected<CpuImages> buildCpuImages(DeviceProgram &Program, const Options &Opts,
                                   const HostTarget &Host) {
  Expected<std::vector<CpuVariant>> Variants = cpuVariants(Opts.CpuArchs);
  if (!Variants)
    return Variants.takeError();
  BlockPlans Cpu(Opts, Host, *Variants);
  if (Error E = cpuPipeline(Cpu).run(Program, Opts))
    return E;

  CpuImages Result{std::vector<CpuCode>(Variants->size()), Cpu.results(Program)};
  storeFacts(Program);
  std::deque<ModuleTask> Tasks;
  for (size_t I = 0; I < Variants->size(); ++I)
    Tasks.emplace_back("kcc CPU " + (*Variants)[I].Name, *Program.IR,
                       [&, I](std::unique_ptr<Module> M) -> Error {
                         DeviceProgram Copy = cantFail(loadProgram(std::move(M)));
                         VariantOptimiser Variant((*Variants)[I], Host.Triple, Opts);
                         if (Error E = cpuVariantPipeline(Variant).run(Copy, Opts))
                           return E;
                         Result.Variants[I] = Variant.finish(Copy, Result.Kernels);
                         return Error::success();
                       });
  for (ModuleTask &Variant : Tasks)
    if (Error E = Variant.wait())
      return E;
  return Result;
}

} // namespace kcc::detail
