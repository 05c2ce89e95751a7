#include "plugins/Backends.h"

#include "passes/check/Check.h"
#include "passes/device/Leftovers.h"
#include "passes/device/Passes.h"

#include <llvm/Support/TimeProfiler.h>

using namespace llvm;

namespace kcc::detail {

/// Where only the optimiser can show that a kernel is fit for the device, it stays optimised.
static void preferDebuggable(DeviceProgram &Program, std::unique_ptr<Module> Debuggable,
                             const Options &Opts) {
  std::swap(Program.IR, Debuggable);
  simplify(*Program.IR);
  removeAvoidableLeftovers(Program);
  if (findLeftovers(Program).empty())
    lowerFailures(Program);
  else
    std::swap(Program.IR, Debuggable);
  describeNeeds(Program, Opts);
}

Backends::Backends(BackendInput Given)
    : In(std::move(Given)),
      GpuTask("kcc GPU", *In.Program.IR,
              [this, Facts = ProgramFacts(In.Program)](std::unique_ptr<Module> Copy) {
                return buildGpuImages({Facts, std::move(Copy)}, In.Opts, In.Host.WantsLineTables)
                    .moveInto(Gpu);
              }) {
  if (!In.Opts.Emit)
    CpuTask.emplace([this] { buildForCpu(); });
}

void Backends::buildForCpu() {
  const TimeTraceScope Timer("kcc CPU");
  keepFirstError(*In.Context, CpuFailure);
  Options Opts = In.Opts;
  if (In.Watched) {
    In.Program.IR = std::move(In.Watched);
    watchOnCpu(In.Program, Opts);
  } else if (In.Debuggable) {
    preferDebuggable(In.Program, std::move(In.Debuggable), Opts);
  }
  if (Error E = lowerForCpu(In.Program, Opts, In.Host).moveInto(Cpu))
    CpuFailure = toString(std::move(E));
  // The host's back end, which comes next, can use the memory.
  In.Program.IR.reset();
  In.Context.reset();
}

Error Backends::wait() {
  CpuTask.reset();
  if (Error E = GpuTask.wait())
    return E;
  return CpuFailure.empty() ? Error::success() : createStringError(CpuFailure);
}

void Backends::copyTo(Images &Compiled) const {
  Compiled.Kernels = In.Program.Kernels;
  Compiled.Gpu = Gpu.Texts;
  Compiled.Cubins = Gpu.Cubins;
  Compiled.Cpu = Cpu;
}

} // namespace kcc::detail
