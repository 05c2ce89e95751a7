#include "passes/cpu/Cpu.h"

#include "passes/cpu/Blocks.h"
#include "passes/cpu/InterleaveRows.h"
#include "passes/cpu/NarrowLoops.h"
#include "passes/cpu/Remarks.h"
#include "passes/cpu/SmallFloats.h"
#include "passes/cpu/StreamStores.h"
#include "passes/cpu/WidenMasks.h"
#include "passes/cpu/simd/LibraryCalls.h"
#include "passes/cpu/simd/StridedLoads.h"
#include "passes/cpu/simd/Vectorise.h"
#include "passes/device/Passes.h"
#include "passes/device/Utilities.h"
#include "passes/math/Math.h"

#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace kcc::detail {

static std::unique_ptr<TargetMachine> createMachine(const Triple &Host) {
  std::string Unused;
  return std::unique_ptr<TargetMachine>(TargetRegistry::lookupTarget(Host, Unused)
                                            ->createTargetMachine(Host, "x86-64", "", {},
                                                                  Reloc::PIC_, std::nullopt,
                                                                  CodeGenOptLevel::Aggressive));
}

static void setProcessor(Module &M, const CpuVariant &Variant) {
  for (Function &F : M) {
    if (F.isDeclaration()) {
      F.setDSOLocal(false);
      continue;
    }
    F.addFnAttr("target-cpu", "x86-64");
    F.addFnAttr("tune-cpu", Variant.TuneFor);
    F.addFnAttr("target-features", Variant.featureString());
    F.addFnAttr("probe-stack", "inline-asm"); // A large local array must not leap the guard page.
    F.setUWTableKind(UWTableKind::Default);
  }
}

static uint64_t localBytesOf(Function &Entry) {
  uint64_t Bytes = 0;
  for (const Function *F : calleesOf(Entry))
    for (const Instruction &I : instructions(*F))
      if (const auto *Local = dyn_cast<AllocaInst>(&I))
        Bytes += Local->getAllocationSize(F->getDataLayout()).value_or(TypeSize::getZero()) +
                 Local->getAlign().value();
  return Bytes;
}

static PipelineTuningOptions vectorising(const Options &Opts) {
  PipelineTuningOptions Tuning;
  Tuning.LoopVectorization = Tuning.SLPVectorization = Opts.CpuSimd != SimdPolicy::Never;
  return Tuning;
}

static ModulePassManager simplification(Optimiser &Opt) {
  ModulePassManager Passes = Opt.builder().buildModuleSimplificationPipeline(
      OptimizationLevel::O3, ThinOrFullLTOPhase::None);
  FunctionPassManager Narrowing;
  cantFail(Opt.builder().parsePassPipeline(Narrowing, "loop-simplify"));
  Narrowing.addPass(NarrowLoops());
  cantFail(
      Opt.builder().parsePassPipeline(Narrowing, "simplifycfg,loop(indvars,loop-deletion),adce"));
  Narrowing.addPass(InterleaveRows());
  cantFail(Opt.builder().parsePassPipeline(Narrowing, "early-cse<memssa>"));
  Narrowing.addPass(simd::LowerStridedLoads());
  Passes.addPass(createModuleToFunctionPassAdaptor(std::move(Narrowing)));
  return Passes;
}

/// Before AVX2 there are no masked loads, and too few lanes to pay for masking.
static bool hasLanes(const CpuVariant &Variant, const Options &Opts) {
  return Opts.CpuSimd == SimdPolicy::Always ||
         (Opts.CpuSimd == SimdPolicy::Auto && is_contained(Variant.Features, "avx2"));
}

static void settleLanes(Module &M, bool HasLanes, const TargetLibraryInfoImpl &Library,
                        Optimiser &Opt) {
  SmallSetVector<Function *, 8> Asking;
  for (CallInst *Query : callsOf(M, simd::HasLanesQuery)) {
    Asking.insert(Query->getFunction());
    Query->replaceAllUsesWith(ConstantInt::getBool(M.getContext(), HasLanes));
    Query->eraseFromParent();
  }
  FunctionPassManager Folding;
  cantFail(Opt.builder().parsePassPipeline(
      Folding, "sccp,instcombine<no-verify-fixpoint>,simplifycfg,adce"));
  for (Function *F : Asking)
    Folding.run(*F, Opt.functionAnalyses());
  simd::lowerCallsOnLanes(M, Library);
  Opt.functionAnalyses().clear();
}

static void addLanesTo(Vectorisation &Result, const KernelDescription &Kernel, bool HasLanes) {
  Result.Succeeded |= HasLanes && Kernel.CpuLanes != 0;
  if (HasLanes && !Kernel.CpuLanesObstacle.empty())
    Result.WhyNot = Kernel.CpuLanesObstacle;
}

static CpuCode compileVariant(const Module &Simplified, const CpuVariant &Variant,
                              TargetMachine &Machine, const DeviceProgram &Program,
                              const Options &Opts) {
  const std::unique_ptr<Module> M = CloneModule(Simplified);
  setProcessor(*M, Variant);
  TargetLibraryInfoImpl Library(M->getTargetTriple());
  addVectorMath(Library, Opts, Variant.Features);
  Optimiser Opt(&Machine, &Library, vectorising(Opts));
  settleLanes(*M, hasLanes(Variant, Opts), Library, Opt);
  const auto Optimise = [&] {
    Opt.run(Opt.builder().buildModuleOptimizationPipeline(OptimizationLevel::O3,
                                                          ThinOrFullLTOPhase::None),
            *M);
  };
  CpuCode Code{Variant, {}, {}};
  if (Opts.Report)
    Code.ByEntry = watchVectoriser(M->getContext(), Optimise);
  else
    Optimise();
  for (const KernelDescription &Kernel : Program.Kernels)
    streamStores(*M->getFunction(Kernel.Entry), Kernel, Opt.functionAnalyses());
  if (!is_contained(Variant.Features, "avx512f")) {
    for_each(*M, widenMasks);
    Opt.run("function(adce)", *M);
  }

  for (const KernelDescription &Kernel : Program.Kernels) {
    addLanesTo(Code.ByEntry[Kernel.Entry], Kernel, hasLanes(Variant, Opts));
    if (Opts.CpuSimd == SimdPolicy::Never)
      Code.ByEntry[Kernel.Entry].WhyNot = "SIMD is turned off";
    M->getFunction(Kernel.Entry)->setName(Code.symbolOf(Kernel));
  }
  if (getenv("KCC_SIMD_FINAL"))
    errs() << *M;
  raw_string_ostream Out(Code.Bitcode);
  WriteBitcodeToFile(*M, Out);
  return Code;
}

Expected<std::vector<CpuCode>> lowerForCpu(DeviceProgram &Program, const Options &Opts,
                                           const HostTarget &Host) {
  Expected<std::vector<CpuVariant>> Variants = cpuVariants(Opts.CpuArchs);
  if (!Variants)
    return Variants.takeError();
  const std::unique_ptr<TargetMachine> Machine = createMachine(Host.Triple);
  const std::unique_ptr<Module> M = CloneModule(*Program.IR);
  if (!Host.WantsLineTables)
    StripDebugInfo(*M);
  M->setTargetTriple(Host.Triple);
  M->setDataLayout(Machine->createDataLayout());

  lowerSmallFloats(*M);
  const bool AnyHasLanes =
      any_of(*Variants, [&](const CpuVariant &V) { return hasLanes(V, Opts); });
  buildBlockEntries(*M, Program, *Machine, AnyHasLanes ? Opts.CpuSimd : SimdPolicy::Never);
  if (Error E = verify(*M, "the CPU"))
    return E;

  // What does not depend on the vector width is done once, for the least of the variants.
  setProcessor(*M, Variants->back());
  Optimiser Opt(Machine.get(), nullptr, vectorising(Opts));
  Opt.run(simplification(Opt), *M);
  for (KernelDescription &Kernel : Program.Kernels)
    Kernel.LocalBytes = localBytesOf(*M->getFunction(Kernel.Entry));
  std::vector<CpuCode> Code;
  for (const CpuVariant &Variant : *Variants)
    Code.push_back(compileVariant(*M, Variant, *Machine, Program, Opts));
  return Code;
}

} // namespace kcc::detail
