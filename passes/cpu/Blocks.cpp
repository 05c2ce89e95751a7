#include "passes/cpu/Blocks.h"

#include "passes/cpu/Barriers.h"
#include "passes/cpu/Entries.h"
#include "passes/cpu/SharedMemory.h"
#include "passes/cpu/simd/GuardCostlyArms.h"
#include "passes/cpu/simd/Vectorise.h"
#include "passes/device/BlockShape.h"
#include "passes/device/Passes.h"
#include "passes/device/Utilities.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <map>

using namespace llvm;

extern "C" const char KccCpuLibraryBegin[], KccCpuLibraryEnd[];

namespace kcc::detail {

/// Small arrays become registers once their loops are unrolled, and then need no storage.
static void unrollAndPromote(Function &Thread, TargetMachine &Machine) {
  Optimiser Opt(&Machine);
  Opt.builder()
      .buildFunctionSimplificationPipeline(OptimizationLevel::O2, ThinOrFullLTOPhase::None)
      .run(Thread, Opt.functionAnalyses());
}

static bool fitsThreadStorage(const Function &Thread) {
  return none_of(instructions(Thread), [](const Instruction &I) {
    return isa<AllocaInst>(I) && cast<AllocaInst>(I).getAlign() > Align(128);
  });
}

static SmallVector<AllocaInst *> privateVariables(Function &Thread, const Cuts &Regions) {
  SmallVector<AllocaInst *> Private;
  for (Instruction &I : Thread.getEntryBlock())
    if (isa<AllocaInst>(I) && !is_contained(Regions.PerThread, &I) &&
        !is_contained(Regions.Uniform, &I))
      Private.push_back(cast<AllocaInst>(&I));
  return Private;
}

/// Returns why the threads need stacks of their own instead, or an empty string.
static StringRef loopOverThreads(Function &Thread, KernelDescription &Kernel,
                                 TargetMachine &Machine, SimdPolicy Policy) {
  const bool Waits = any_of(calleesOf(Thread), isWait);
  if (Waits)
    if (const StringRef Obstacle = inlineBarrierCallers(Thread); !Obstacle.empty())
      return Obstacle;
  const simd::Prospect OfLanes = simd::prepareForLanes(Thread, Kernel, Policy);
  const bool WantsLanes = OfLanes != simd::Prospect::None;
  if (Waits || WantsLanes)
    unrollAndPromote(Thread, Machine);
  if (Waits) {
    if (foldRollCalls(Thread, Kernel.FixedBlock))
      unrollAndPromote(Thread, Machine);
    if (!fitsThreadStorage(Thread))
      return "a local variable is aligned to more than 128 bytes";
    Kernel.CpuBarrierPath = "loops";
  }
  if (WantsLanes)
    simd::guardCostlyArms(Thread);
  const std::optional<Cuts> Regions = splitAtBarriers(Thread);
  if (!Regions)
    return "threads may wait at different places";
  const SmallVector<AllocaInst *> Private = privateVariables(Thread, *Regions);
  Kernel.ThreadStorageBytes = wrapInThreadLoops(Thread, *Regions, Kernel.FixedBlock);
  if (WantsLanes)
    simd::vectoriseThreadLoops(Thread, Private, Kernel, Policy, OfLanes);
  return "";
}

static void buildBlock(Module &M, KernelDescription &Kernel, TargetMachine &Machine,
                       SimdPolicy Policy) {
  if (Kernel.CpuBarrierObstacle.empty())
    Kernel.CpuBarrierObstacle =
        loopOverThreads(*M.getFunction(Kernel.Entry), Kernel, Machine, Policy);
  if (!Kernel.CpuBarrierObstacle.empty())
    Kernel.CpuBarrierPath = "general";
}

/// Regions between barriers are short, so they gain most from a constant shape. Gives a copy of the
/// kernel for the shape that it is likely to get, unless that would take the general path.
static std::optional<KernelDescription> buildTwin(Module &M, const KernelDescription &Kernel,
                                                  TargetMachine &Machine, SimdPolicy Policy) {
  Function &Thread = *M.getFunction(Kernel.Entry);
  if (Kernel.LikelyBlock[0] == 0 || Policy == SimdPolicy::Never ||
      !Kernel.CpuBarrierObstacle.empty() || none_of(calleesOf(Thread), isWait) ||
      !inlineBarrierCallers(Thread).empty())
    return std::nullopt;
  ValueToValueMapTy Unused;
  Function &Copy = *CloneFunction(&Thread, Unused);
  KernelDescription Twin = Kernel;
  Twin.Entry = Copy.getName();
  Twin.FixedBlock = Kernel.LikelyBlock;
  foldBlockShape(Copy, Twin.FixedBlock);
  buildBlock(M, Twin, Machine, Policy);
  if (Twin.CpuBarrierObstacle.empty())
    return Twin;
  Copy.eraseFromParent();
  return std::nullopt;
}

void buildBlockEntries(Module &M, DeviceProgram &Program, TargetMachine &Machine,
                       SimdPolicy Policy) {
  std::map<const KernelDescription *, KernelDescription> Twins;
  SmallVector<const KernelDescription *> Built;
  for (KernelDescription &Kernel : Program.Kernels) {
    const std::optional<KernelDescription> Twin = buildTwin(M, Kernel, Machine, Policy);
    // Unless a plain call may choose another shape, the kernel's own code is only a fallback.
    const bool IsFallback =
        Twin && Policy == SimdPolicy::Auto && !(Kernel.Flags & abi::has_grid_loop);
    buildBlock(M, Kernel, Machine, IsFallback ? SimdPolicy::Never : Policy);
    Built.push_back(&Kernel);
    if (Twin && Kernel.CpuBarrierObstacle.empty()) {
      Kernel.ThreadStorageBytes = std::max(Kernel.ThreadStorageBytes, Twin->ThreadStorageBytes);
      Kernel.CpuLanes = Twin->CpuLanes;
      Kernel.CpuLanesObstacle = Twin->CpuLanesObstacle;
      Built.push_back(&(Twins[&Kernel] = *Twin));
    } else if (Twin) {
      M.getFunction(Twin->Entry)->eraseFromParent();
    }
  }
  for_each(M, lowerSharedAtomics);
  for (const KernelDescription *Kernel : Built)
    if (Kernel->CpuBarrierObstacle.empty() && keepsMemoryOnStack(Kernel->FixedBlock))
      moveSharedToStack(*M.getFunction(Kernel->Entry), Program.Shared);
  linkDeviceLibrary(M, KccCpuLibraryBegin, KccCpuLibraryEnd);
  passContextAsParameter(M);
  for (const KernelDescription &Kernel : Program.Kernels)
    addEntry(M, Kernel, Twins.contains(&Kernel) ? &Twins[&Kernel] : nullptr);
  linkDeviceLibrary(M, KccCpuLibraryBegin, KccCpuLibraryEnd);
}

} // namespace kcc::detail
