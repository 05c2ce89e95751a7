#include "passes/cpu/Machine.h"

#include <llvm/MC/TargetRegistry.h>

using namespace llvm;

namespace kcc::detail {

std::unique_ptr<TargetMachine> createCpuMachine(const Triple &Host) {
  std::string Unused;
  return std::unique_ptr<TargetMachine>(TargetRegistry::lookupTarget(Host, Unused)
                                            ->createTargetMachine(Host, "x86-64", "", {},
                                                                  Reloc::PIC_, std::nullopt,
                                                                  CodeGenOptLevel::Aggressive));
}

void setProcessor(Module &M, const Processor &Variant) {
  for (Function &F : M) {
    if (F.isDeclaration()) {
      F.setDSOLocal(false);
      continue;
    }
    F.addFnAttr("target-cpu", "x86-64");
    F.addFnAttr("tune-cpu", Variant.TuneFor);
    // On AMD's processors, and Intel's since the fix for Downfall, these lose to plain accesses.
    F.addFnAttr("target-features",
                Variant.featureString() + ",+prefer-no-gather,+prefer-no-scatter");
    F.addFnAttr("probe-stack", "inline-asm"); // A large local array must not leap the guard page.
    F.setUWTableKind(UWTableKind::Default);
  }
}

PipelineTuningOptions tuningFor(const Options &Opts) {
  PipelineTuningOptions Tuning;
  Tuning.LoopVectorization = Tuning.SLPVectorization =
      Opts.CpuSimd != SimdPolicy::Never && !Opts.Check;
  return Tuning;
}

bool hasLanes(const CpuVariant &Variant, const Options &Opts) {
  return Opts.CpuSimd == SimdPolicy::Always ||
         (Opts.CpuSimd == SimdPolicy::Auto && is_contained(Variant.OptimisedFor.Features, "avx2"));
}

} // namespace kcc::detail
