// The plans of all of a program's kernels, and the passes that concern them together.
#pragma once

#include "passes/common/Simplify.h"
#include "passes/cpu/BlockPlan.h"
#include "passes/cpu/Machine.h"
#include "passes/ir/Program.h"
#include "passes/support/Optimiser.h"

namespace kcc::detail {

class BlockPlans {
public:
  /// Refers to \p Opts. The variants are as cpuVariants gives them.
  BlockPlans(const Options &Opts, HostTarget Host, llvm::ArrayRef<CpuVariant> Variants);

  /// One for each kernel, made at the first call.
  llvm::MutableArrayRef<BlockPlan> of(const DeviceProgram &Program);
  /// Quick copies come before their kernels.
  void forEachWithLoops(DeviceProgram &Program,
                        llvm::function_ref<void(llvm::Function &, BlockPlan &)> Run);

  void findCostliestLines(DeviceProgram &Program);
  bool reports() const { return Opts.Report.has_value(); }

  void retarget(llvm::Module &M);

  /// Needs barriers inlined. A kernel that waits gets a copy for the shape that it is likely to
  /// have, since the code between barriers is short. A checked kernel gets one with fewer watches.
  void addQuickCopies(DeviceProgram &Program);
  /// Drops each copy that has taken the general path, or whose kernel has.
  void dropUselessCopies(DeviceProgram &Program);

  void moveSharedToStack(DeviceProgram &Program);

  /// LLVM's simplification pipeline.
  void simplify(llvm::Module &M);

  /// Runs LLVM's function passes \p First, written as for `opt`, and then \p Own.
  template <class Pass> void optimise(llvm::Module &M, llvm::StringRef First, Pass Own) {
    Optimiser Opt(&machine(), nullptr, tuningFor(Opts));
    llvm::FunctionPassManager Passes;
    llvm::cantFail(Opt.builder().parsePassPipeline(Passes, First));
    Passes.addPass(std::move(Own));
    llvm::ModulePassManager OnAll;
    OnAll.addPass(createModuleToFunctionPassAdaptor(std::move(Passes)));
    Opt.run(std::move(OnAll), M);
  }

  /// Needs the optimised entries.
  std::vector<CpuKernel> results(const DeviceProgram &Program);

private:
  llvm::TargetMachine &machine();

  const Options &Opts;
  const HostTarget Host;
  const Processor Least;
  const bool AnyHasLanes;
  std::unique_ptr<llvm::TargetMachine> Machine;
  std::vector<BlockPlan> Plans;
};

} // namespace kcc::detail
