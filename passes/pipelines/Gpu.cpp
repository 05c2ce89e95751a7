#include "passes/pipelines/Gpu.h"

#include "passes/common/Context.h"
#include "passes/common/Questions.h"
#include "passes/common/RollCalls.h"
#include "passes/common/Simplify.h"
#include "passes/gpu/Copies.h"
#include "passes/gpu/FastEntry.h"
#include "passes/gpu/LocalArrays.h"
#include "passes/gpu/Phases.h"
#include "passes/math/Math.h"
#include "passes/nvptx/AddressSpaces.h"
#include "passes/nvptx/BackOff.h"
#include "passes/nvptx/Fences.h"
#include "passes/nvptx/GpuEntries.h"
#include "passes/nvptx/GpuMachine.h"
#include "passes/nvptx/LineInfo.h"
#include "passes/nvptx/LoadBeforeSwap.h"
#include "passes/nvptx/LocalAtomics.h"
#include "passes/nvptx/ParameterOffsets.h"
#include "passes/nvptx/Scopes.h"
#include "passes/nvptx/SharedMemory.h"
#include "passes/nvptx/SpreadFailures.h"
#include "passes/nvptx/WarpInstructions.h"
#include "passes/support/Optimiser.h"

#include <llvm/IR/DebugInfo.h>
#include <llvm/Support/TimeProfiler.h>

using namespace llvm;

namespace kcc::detail {

/// All architectures share the passes up to this one, and so their fast entries' conditions.
constexpr StringLiteral LastForAnyGpu = "add-fast-threads";

Pipeline gpuPipeline(const Options &Opts, const Toolkit &Tools, bool WantsLines) {
  const auto Optimise = [&Opts](StringRef Passes) {
    return [&Opts, Passes](Module &M) {
      GpuMachine(M, Opts.ptxArch(), Opts).optimiser().run(Passes, M);
    };
  };
  const auto AddFastThreads = [&Opts](DeviceProgram &Program) {
    const GpuMachine Machine(*Program.IR, Opts.ptxArch(), Opts);
    Optimiser Opt = Machine.optimiser();
    for (KernelFacts &Kernel : Program.Kernels)
      addFastThread(Program.threadFunction(Kernel), Kernel, Opt);
  };
  const auto LowerMath = [&](Module &M) { return lowerGpuMath(M, Opts, Tools); };
  Pipeline P;
  P.add("keep-only-lines", keepOnlyLines, WantsLines);
  P.add("strip-debug-info", [](Module &M) { StripDebugInfo(M); }, !WantsLines);

  // This suits any GPU.
  P.add("fold-for-gpu", [](Module &M) { foldDeviceKind(M, /*IsGpu=*/true); });
  P.addForThreads("split-small-copies", splitSmallCopies);
  P.addForThreads("unroll-over-local-arrays", unrollOverLocalArrays);
  P.addForKernels("fold-gpu-roll-calls", foldGpuRollCalls);
  P.add("lower-phases", lowerPhases);
  P.addForKernels("track-departures", trackDepartures);
  P.add(LastForAnyGpu, AddFastThreads, !Opts.Check);

  // Define the primitives and the math as NVIDIA's GPUs have them.
  P.add("use-warp-instructions", useWarpInstructions, Opts.ptxArch() >= 80);
  P.add("link-gpu-library", linkGpuLibrary);
  P.add("place-shared-memory", placeSharedMemory);
  P.add("pass-gpu-context", passContextAsParameter);
  P.add("add-gpu-entries", addGpuEntries);
  P.add("fence-ordered-atomics", fenceOrderedAtomics);
  P.add("lower-gpu-math", LowerMath);
  P.addVerifier("verify-gpu-entries");

  P.add("inline-gpu-entries", inlineWrappers);
  P.add("optimise-for-gpu", Optimise("default<O3>"));
  P.addForFunctions("spread-chosen-stores", spreadChosenStores);
  P.add("lower-late-gpu-math", LowerMath);
  P.add("spread-failures", spreadFailures);

  // Only optimised code shows which memory each access is to.
  P.addForFunctions("address-parameters-by-offset", addressParametersByOffset);
  P.add("infer-parameter-spaces", inferParameterSpaces);
  P.add("lower-local-atomics", lowerLocalAtomics);
  // The alignment of a shared variable shows only in its own address space.
  P.add("infer-address-spaces", Optimise("function(infer-address-spaces,infer-alignment)"));
  P.add("settle-atomic-scopes", settleAtomicScopes);
  P.addForFunctions("load-before-swap", loadBeforeSwap);
  P.addForFunctions("back-off-failed-swaps", backOffFailedSwaps);
  P.add("describe-fast-entries", describeFastEntries);
  return P;
}

static Error addCubins(GpuImages &Result, const Options &Opts, const Toolkit &Tools) {
  if (Tools.Ptxas.empty())
    return Error::success();
  if (Opts.GpuArchs.empty() && !Opts.Emit && !Opts.Report)
    return Error::success();
  const TimeTraceScope Timer("kcc ptxas");
  for (const Ptx &Code : Result.Texts)
    if (Error E =
            assemble(Tools.Ptxas, Code.Text, Code.Arch).moveInto(Result.Cubins.emplace_back()))
      return E;
  Result.Oldest = Result.Cubins.front();
  Result.Cubins.resize(Opts.GpuArchs.size()); // A report must not change the object.
  return Error::success();
}

Expected<GpuImages> buildGpuImages(DeviceProgram Program, const Options &Opts, bool WantsLines) {
  GpuImages Result;
  if (!Opts.HasGpuCode)
    return Result;
  const Toolkit Tools = findToolkit();
  if (Error E = gpuPipeline(Opts, Tools, WantsLines).run(Program, Opts, {}, LastForAnyGpu))
    return E;
  const std::vector Archs = Opts.GpuArchs.empty() ? std::vector{Opts.ptxArch()} : Opts.GpuArchs;
  for (const unsigned Arch : Archs) {
    Options ForArch = Opts;
    ForArch.GpuArchs = {Arch};
    DeviceProgram Own = Arch == Archs.back() ? std::exchange(Program, {}) : Program.clone();
    if (Error E = gpuPipeline(ForArch, Tools, WantsLines).run(Own, Opts, LastForAnyGpu))
      return E;
    for (const KernelFacts &Kernel : Own.Kernels)
      Result.FastEntries.try_emplace(Kernel.Entry, Kernel.Fast).first->second.NeverFails &=
          Kernel.Fast.NeverFails;
    if (Opts.Emit == EmitStage::Llvm) {
      raw_string_ostream(Result.Emitted) << *Own.IR;
      return Result;
    }
    if (Error E = emitPtx(*Own.IR, Arch, Opts).moveInto(Result.Texts.emplace_back()))
      return E;
  }
  if (Opts.Emit == EmitStage::Ptx) {
    Result.Emitted = Result.Texts.front().Text;
    return Result;
  }
  if (Error E = addCubins(Result, Opts, Tools))
    return E;
  if (Opts.Emit == EmitStage::Cubin)
    Result.Emitted = Result.Oldest.Bytes;
  return Result;
}

} // namespace kcc::detail
