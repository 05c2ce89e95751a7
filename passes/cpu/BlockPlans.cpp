#include "passes/cpu/BlockPlans.h"

#include "passes/common/BlockShape.h"
#include "passes/cpu/CostliestLine.h"
#include "passes/cpu/SharedMemory.h"
#include "passes/support/Functions.h"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace kcc::detail {

static uint64_t localBytesOf(Function &Entry) {
  uint64_t Bytes = 0;
  for (const Function *F : calleesOf(Entry))
    for (const Instruction &I : instructions(*F))
      if (const auto *Local = dyn_cast<AllocaInst>(&I))
        Bytes += Local->getAllocationSize(F->getDataLayout()).value_or(TypeSize::getZero()) +
                 Local->getAlign().value();
  return Bytes;
}

BlockPlans::BlockPlans(const Options &Opts, HostTarget Host, ArrayRef<CpuVariant> Variants)
    : Opts(Opts), Host(std::move(Host)), Least(Variants.back().RunsOn),
      AnyHasLanes(any_of(Variants, [&](const CpuVariant &V) { return hasLanes(V, Opts); })) {}

TargetMachine &BlockPlans::machine() {
  if (!Machine)
    Machine = createCpuMachine(Host.Triple);
  return *Machine;
}

MutableArrayRef<BlockPlan> BlockPlans::of(const DeviceProgram &Program) {
  for (const KernelFacts &Kernel : drop_begin(Program.Kernels, Plans.size())) {
    const bool IsChecked = Kernel.Flags & abi::checked;
    Plans.push_back(
        {Kernel, AnyHasLanes && !IsChecked ? Opts.CpuSimd : SimdPolicy::Never, &machine()});
    if (IsChecked && (Kernel.Flags & abi::cooperative))
      Plans.back().Result = {BarrierPath::General, "it is built with --check, and calls sync_grid"};
  }
  return Plans;
}

void BlockPlans::forEachWithLoops(DeviceProgram &Program,
                                  function_ref<void(Function &, BlockPlan &)> Run) {
  for (BlockPlan &Kernel : of(Program))
    for (BlockPlan *Plan : {Kernel.QuickCopy.get(), &Kernel})
      if (Plan && Plan->Result.Path != BarrierPath::General)
        Run(Program.threadFunction(*Plan), *Plan);
}

void BlockPlans::findCostliestLines(DeviceProgram &Program) {
  for (BlockPlan &Kernel : of(Program))
    Kernel.Result.CostliestLine = costliestLineOf(Program.threadFunction(Kernel), Program);
}

void BlockPlans::retarget(Module &M) {
  if (!Host.WantsLineTables)
    StripDebugInfo(M);
  M.setTargetTriple(Host.Triple);
  M.setDataLayout(machine().createDataLayout());
}

void BlockPlans::addQuickCopies(DeviceProgram &Program) {
  for (BlockPlan &Kernel : of(Program)) {
    const bool GainsFromShape =
        Kernel.LikelyBlock[0] != 0 && Kernel.Result.Path == BarrierPath::Loops;
    if (!AnyHasLanes || Kernel.Result.Path == BarrierPath::General ||
        (!GainsFromShape && !Kernel.isChecked()))
      continue;
    ValueToValueMapTy Unused;
    Function &Copy = *CloneFunction(&Program.threadFunction(Kernel), Unused);
    const Spared Unwatched = Kernel.isChecked() ? spareWatches(Copy, Kernel) : Spared();
    if (Kernel.isChecked() && !Unwatched.any()) {
      Copy.eraseFromParent();
      continue;
    }
    Kernel.QuickCopy = std::make_unique<BlockPlan>(KernelFacts(Kernel), Opts.CpuSimd,
                                                   Kernel.Machine, Kernel.Result);
    BlockPlan &Quick = *Kernel.QuickCopy;
    Quick.Entry = Copy.getName();
    Quick.Unwatched = Unwatched;
    if (!GainsFromShape)
      continue;
    Quick.FixedBlock = Kernel.LikelyBlock;
    Quick.HasLikelyShape = true;
    foldFixedBlock(Copy, Quick);
    // Unless a plain call may choose another shape, the kernel's own code is only a fallback.
    if (Kernel.Policy == SimdPolicy::Auto && !(Kernel.Flags & abi::has_grid_loop))
      Kernel.Policy = SimdPolicy::Never;
  }
}

void BlockPlans::dropUselessCopies(DeviceProgram &Program) {
  for (BlockPlan &Kernel : of(Program))
    if (Kernel.QuickCopy && (Kernel.Result.Path == BarrierPath::General ||
                             Kernel.QuickCopy->Result.Path == BarrierPath::General)) {
      Program.threadFunction(*Kernel.QuickCopy).eraseFromParent();
      Kernel.QuickCopy.reset();
    }
}

void BlockPlans::moveSharedToStack(DeviceProgram &Program) {
  forEachWithLoops(Program, [&](Function &Block, BlockPlan &Plan) {
    if (keepsMemoryOnStack(Plan.FixedBlock) && !Plan.isChecked())
      detail::moveSharedToStack(Block, Program.Shared);
  });
}

void BlockPlans::simplify(Module &M) {
  setProcessor(M, Least);
  Optimiser Opt(&machine(), nullptr, tuningFor(Opts));
  Opt.run(Opt.builder().buildModuleSimplificationPipeline(OptimizationLevel::O3,
                                                          ThinOrFullLTOPhase::None),
          M);
}

std::vector<CpuKernel> BlockPlans::results(const DeviceProgram &Program) {
  std::vector<CpuKernel> Results;
  for (const BlockPlan &Kernel : of(Program)) {
    CpuKernel &Result = Results.emplace_back(Kernel.Result);
    Result.LocalBytes = localBytesOf(Program.threadFunction(Kernel));
    if (!Kernel.QuickCopy)
      continue;
    const CpuKernel &Quick = Kernel.QuickCopy->Result;
    Result.ThreadStorageBytes = std::max(Result.ThreadStorageBytes, Quick.ThreadStorageBytes);
    Result.Lanes = Quick.Lanes;
    Result.WhyNoLanes = Quick.WhyNoLanes;
  }
  return Results;
}

} // namespace kcc::detail
