#include "plugins/stages/Backends.h"

#include <llvm/Support/TimeProfiler.h>

using namespace llvm;

namespace kcc::detail {

Backends::Backends(BackendInput Given)
    : In(std::move(Given)),
      GpuTask("kcc GPU", *In.Program.IR,
              [this, Facts = ProgramFacts(In.Program)](std::unique_ptr<Module> Copy) {
                return buildGpuImages({Facts, std::move(Copy)}, In.Opts, In.Host.WantsLineTables)
                    .moveInto(Gpu);
              }) {
  if (!In.Opts.Emit)
    CpuTask.emplace([this] {
      keepFirstError(*In.Context, CpuFailure);
      if (Error E = buildForCpu())
        CpuFailure = toString(std::move(E));
      // The host's back end, which comes next, can use the memory.
      In.Fork.reset();
      In.Program.IR.reset();
      In.Context.reset();
    });
}

Error Backends::finishFork() {
  std::swap(In.Program.IR, In.Fork);
  CommonResults Found;
  Error Outcome = commonPipeline(In.Opts, In.OfCpuCode, /*Forks=*/false, Found)
                      .run(In.Program, In.Opts, ForkPass);
  // Where only the optimiser can show that a kernel is fit for the device, it stays optimised.
  if (!Found.Leftovers.empty())
    std::swap(In.Program.IR, In.Fork);
  return Outcome;
}

Error Backends::buildForCpu() {
  const TimeTraceScope Timer("kcc CPU");
  if (In.Fork)
    if (Error E = finishFork())
      return E;
  return buildCpuImages(In.Program, In.Opts, In.Host).moveInto(Cpu);
}

Error Backends::wait() {
  CpuTask.reset();
  if (Error E = GpuTask.wait())
    return E;
  return CpuFailure.empty() ? Error::success() : createStringError(CpuFailure);
}

void Backends::copyTo(Images &Compiled) const {
  for (const auto &[Facts, OnCpu] : zip_equal(In.Program.Kernels, Cpu.Kernels))
    Compiled.Kernels.emplace_back(Facts, OnCpu).Fast = Gpu.FastEntries.lookup(Facts.Entry);
  Compiled.Signatures = In.Signatures;
  Compiled.Gpu = Gpu.Texts;
  Compiled.Cubins = Gpu.Cubins;
  Compiled.Cpu = Cpu.Variants;
}

} // namespace kcc::detail
