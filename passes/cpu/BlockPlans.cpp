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
    for (BlockPlan *Plan : {Kernel.ShapedCopy.get(), &Kernel})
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

void BlockPlans::copyForLikelyBlocks(DeviceProgram &Program) {
  for (BlockPlan &Kernel : of(Program)) {
    if (Kernel.LikelyBlock[0] == 0 || Kernel.Policy == SimdPolicy::Never ||
        Kernel.Result.Path != BarrierPath::Loops)
      continue;
    ValueToValueMapTy Unused;
    Function &Copy = *CloneFunction(&Program.threadFunction(Kernel), Unused);
    Kernel.ShapedCopy = std::make_unique<BlockPlan>(KernelFacts(Kernel), Kernel.Policy,
                                                    Kernel.Machine, Kernel.Result);
    Kernel.ShapedCopy->Entry = Copy.getName();
    Kernel.ShapedCopy->FixedBlock = Kernel.LikelyBlock;
    foldFixedBlock(Copy, *Kernel.ShapedCopy);
    // Unless a plain call may choose another shape, the kernel's own code is only a fallback.
    if (Kernel.Policy == SimdPolicy::Auto && !(Kernel.Flags & abi::has_grid_loop))
      Kernel.Policy = SimdPolicy::Never;
  }
}

void BlockPlans::dropUselessCopies(DeviceProgram &Program) {
  for (BlockPlan &Kernel : of(Program))
    if (Kernel.ShapedCopy && (Kernel.Result.Path == BarrierPath::General ||
                              Kernel.ShapedCopy->Result.Path == BarrierPath::General)) {
      Program.threadFunction(*Kernel.ShapedCopy).eraseFromParent();
      Kernel.ShapedCopy.reset();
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
    if (!Kernel.ShapedCopy)
      continue;
    const CpuKernel &Shaped = Kernel.ShapedCopy->Result;
    Result.ThreadStorageBytes = std::max(Result.ThreadStorageBytes, Shaped.ThreadStorageBytes);
    Result.Lanes = Shaped.Lanes;
    Result.WhyNoLanes = Shaped.WhyNoLanes;
  }
  return Results;
}

} // namespace kcc::detail
