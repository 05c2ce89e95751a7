#include "passes/cpu/Blocks.h"

#include "passes/cpu/Barriers.h"
#include "passes/cpu/SharedMemory.h"
#include "passes/cpu/simd/Vectorise.h"
#include "passes/device/Passes.h"
#include "passes/device/Utilities.h"

#include <llvm/IR/InstIterator.h>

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
  const bool WantsLanes = simd::prepareForLanes(Thread, Kernel, Policy);
  if (Waits || WantsLanes)
    unrollAndPromote(Thread, Machine);
  if (Waits) {
    if (foldRollCalls(Thread, Kernel.FixedBlock))
      unrollAndPromote(Thread, Machine);
    if (!fitsThreadStorage(Thread))
      return "a local variable is aligned to more than 128 bytes";
    Kernel.CpuBarrierPath = "loops";
  }
  const std::optional<Cuts> Regions = splitAtBarriers(Thread);
  if (!Regions)
    return "threads may wait at different places";
  const SmallVector<AllocaInst *> Private = privateVariables(Thread, *Regions);
  Kernel.ThreadStorageBytes = wrapInThreadLoops(Thread, *Regions, Kernel.FixedBlock);
  if (WantsLanes)
    simd::vectoriseThreadLoops(Thread, Private, Kernel, Policy);
  return "";
}

/// A function (arguments, block) or (arguments, block, thread), with \p B placed before its return.
static Function &addWrapper(IRBuilder<> &B, Function &Inner, const KernelDescription &Kernel,
                            unsigned ParameterCount) {
  const SmallVector<Type *> Parameters(ParameterCount, B.getPtrTy());
  Function &Wrapper = *Function::Create(FunctionType::get(B.getVoidTy(), Parameters, false),
                                        GlobalValue::ExternalLinkage, "", Inner.getParent());
  Wrapper.takeName(&Inner);
  Inner.setName(Kernel.Entry + ".inner");
  Inner.setLinkage(GlobalValue::InternalLinkage);
  Wrapper.setDoesNotThrow();
  // Nothing writes either while a block runs, which lets their fields stay in registers.
  for (const unsigned Index : {0, 1}) {
    Wrapper.addParamAttr(Index, Attribute::NoAlias);
    Wrapper.addParamAttr(Index, Attribute::ReadOnly);
  }
  Wrapper.addDereferenceableParamAttr(0, Kernel.ArgumentBytes);
  Wrapper.addDereferenceableParamAttr(1, sizeof(abi::cpu_block));
  Wrapper.addParamAttr(0, Attribute::getWithAlignment(B.getContext(), Align(ArgumentAlignment)));
  Wrapper.addParamAttr(1, Attribute::getWithAlignment(B.getContext(), Align::Of<abi::cpu_block>()));
  B.SetInsertPoint(BasicBlock::Create(B.getContext(), "", &Wrapper));
  B.SetCurrentDebugLocation(describeAsArtificial(Wrapper, Inner));
  B.SetInsertPoint(B.CreateRetVoid());
  return Wrapper;
}

static void addEntry(Function &Body, const KernelDescription &Kernel) {
  const bool OwnStacks = !Kernel.CpuBarrierObstacle.empty();
  IRBuilder<> B(Body.getContext());
  Constant *Table = ConstantDataArray::get(B.getContext(), Kernel.SharedOffsets);
  auto *Offsets = new GlobalVariable(*Body.getParent(), Table->getType(), /*isConstant=*/true,
                                     GlobalValue::PrivateLinkage, Table, "kcc.shared.offsets");
  Body.addFnAttr(Attribute::AlwaysInline);
  Function &Runner = addWrapper(B, Body, Kernel, OwnStacks ? 3 : 2);
  Value *Thread = ConstantPointerNull::get(B.getPtrTy());
  Value *GangSize = B.getInt32(1);
  if (Kernel.CpuGangSize != 1)
    GangSize = B.CreateSelect(simd::askHasLanes(B), B.getInt32(Kernel.CpuGangSize), GangSize);
  callLibrary(B, "kcc_cpu_run",
              {Runner.getArg(0), Runner.getArg(1), OwnStacks ? Runner.getArg(2) : Thread, &Body,
               Offsets, B.getInt32(Kernel.SharedBytes), B.getInt32(Kernel.CpuRunLength), GangSize});
  if (OwnStacks) {
    Function &Entry = addWrapper(B, Runner, Kernel, 2);
    callLibrary(B, "kcc_cpu_start_threads", {Entry.getArg(0), Entry.getArg(1), &Runner});
  }
}

void buildBlockEntries(Module &M, DeviceProgram &Program, TargetMachine &Machine,
                       SimdPolicy Policy) {
  const MutableArrayRef<KernelDescription> Kernels = Program.Kernels;
  for (KernelDescription &Kernel : Kernels) {
    if (Kernel.CpuBarrierObstacle.empty())
      Kernel.CpuBarrierObstacle =
          loopOverThreads(*M.getFunction(Kernel.Entry), Kernel, Machine, Policy);
    if (!Kernel.CpuBarrierObstacle.empty())
      Kernel.CpuBarrierPath = "general";
  }
  for_each(M, lowerSharedAtomics);
  for (const KernelDescription &Kernel : Kernels)
    if (Kernel.CpuBarrierObstacle.empty() && keepsMemoryOnStack(Kernel.FixedBlock))
      moveSharedToStack(*M.getFunction(Kernel.Entry), Program.Shared);
  linkDeviceLibrary(M, KccCpuLibraryBegin, KccCpuLibraryEnd);
  passContextAsParameter(M);
  for (const KernelDescription &Kernel : Kernels)
    addEntry(*M.getFunction(Kernel.Entry), Kernel);
  linkDeviceLibrary(M, KccCpuLibraryBegin, KccCpuLibraryEnd);
}

} // namespace kcc::detail
