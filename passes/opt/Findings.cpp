#include "passes/opt/Findings.h"

#include "passes/cpu/BlockPlan.h"
#include "passes/ir/FactsMetadata.h"

using namespace llvm;

namespace kcc::detail {

static void printVariables(StringRef Title, ArrayRef<AllocaInst *> Variables, raw_ostream &Out) {
  Out << ", " << Title << " [";
  interleaveComma(Variables, Out, [&](const AllocaInst *Variable) { Out << Variable->getName(); });
  Out << ']';
}

/// Prints nothing for a plan that no pass has touched.
static void printPlan(const BlockPlan &Plan, raw_ostream &Out) {
  const auto Line = [&]() -> raw_ostream & { return Out << "; @" << Plan.Entry << ": "; };
  const CpuKernel &Result = Plan.Result;
  if (Result.Path == BarrierPath::General)
    Line() << "general path, because " << Result.WhyGeneral << '\n';
  if (!Plan.Regions.Waits.empty()) {
    Line() << Plan.Regions.Waits.size() << " waits";
    printVariables("per thread", Plan.Regions.PerThread, Out);
    printVariables("uniform", Plan.Regions.Uniform, Out);
    Out << (Plan.Regions.ThreadsMayLeave ? ", threads may leave\n" : ", threads stay\n");
  }
  if (Result.ThreadStorageBytes != 0)
    Line() << Result.ThreadStorageBytes << " bytes for each thread\n";
  if (Result.Lanes != 0)
    Line() << Result.Lanes << " lanes, gangs of " << Plan.GangSize << '\n';
  else if (!Result.WhyNoLanes.empty())
    Line() << "no lanes, because " << Result.WhyNoLanes << '\n';
  if (Plan.QuickCopy)
    printPlan(*Plan.QuickCopy, Out);
}

static void printKernel(const KernelFacts &Kernel, raw_ostream &Out) {
  const auto Line = [&]() -> raw_ostream & { return Out << "; @" << Kernel.Entry << ": "; };
  if (!Kernel.Memory.empty()) {
    interleaveComma(Kernel.Memory, Line(), [&](const MemoryArgument &Argument) {
      Out << Argument.Name << ' ' << nameOf(Argument.Layout.use);
      for (const abi::byte_span Bytes : Argument.Writes)
        Out << " [writes " << Bytes.size << " at " << Bytes.offset << ']';
    });
    Out << '\n';
  }
  for (const LoopVerdict &Loop : Kernel.Loops)
    Line() << "loop " << (Loop.IsParallel ? "in parallel " : "in order, because ") << Loop.Reason
           << '\n';
  if (Kernel.StackBytes != 0)
    Line() << "stack of " << Kernel.StackBytes << '\n';
  if (Kernel.CpuRunLength != 0)
    Line() << "runs of " << Kernel.CpuRunLength << '\n';
}

void printFindings(AllPipelines &All, const DeviceProgram &Program, raw_ostream &Out) {
  for (const KernelFacts &Kernel : Program.Kernels)
    printKernel(Kernel, Out);
  for (const SerialStore &Store : All.Common.SerialStores)
    Out << "; @" << Program.Kernels[Store.KernelIndex].Entry << ": serial store through "
        << Store.Through << '\n';
  for (const Misuse &Wrong : All.Common.Misuses) {
    constexpr StringRef Kinds[] = {"follows", "changes", "writes", "leaves"};
    Out << "; @" << Program.Kernels[Wrong.KernelIndex].Entry << ": must not, but "
        << Kinds[Wrong.Is] << ' ' << Wrong.Name << '\n';
  }
  for (const Leftover &Left : All.Common.Leftovers)
    Out << "; leftover: " << (Left.Is == Leftover::WideAtomic ? "a wide atomic" : Left.What)
        << '\n';
  for (const BlockPlan &Plan : All.Cpu.of(Program))
    printPlan(Plan, Out);
}

} // namespace kcc::detail
