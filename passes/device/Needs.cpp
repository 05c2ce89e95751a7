#include "passes/device/Passes.h"
#include "passes/device/Utilities.h"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace kcc::detail {

static SmallPtrSet<const Function *, 8> recursiveFunctions(Module &M) {
  SmallPtrSet<const Function *, 8> Recursive;
  const CallGraph Graph(M);
  for (auto Component = scc_begin(&Graph); !Component.isAtEnd(); ++Component)
    if (Component.hasCycle())
      for (const CallGraphNode *Node : *Component)
        Recursive.insert(Node->getFunction());
  // What a pointer calls is unknown, to ptxas as well.
  for (const Function &F : M)
    if (F.hasAddressTaken())
      Recursive.insert(&F);
  return Recursive;
}

/// A thread gets the same index in loops of different lengths only if they deal equal runs.
static void alignGridLoops(KernelDescription &Kernel, const FunctionSet &Reached, Module &M) {
  constexpr uint32_t CommonRun = 256;
  const auto IsReached = [&](CallInst *Call) { return Reached.contains(Call->getFunction()); };
  const auto MayPassData = [](const MemoryArgument &A) {
    return A.Layout.use == abi::access::read_write;
  };
  if (Kernel.CpuRunLength == 0 && !(Kernel.Flags & abi::cooperative) &&
      count_if(callsOf(M, "kcc_device_run_length"), IsReached) > 1 &&
      any_of(Kernel.Memory, MayPassData))
    Kernel.CpuRunLength = CommonRun;
}

void describeNeeds(DeviceProgram &Program, const Options &Opts) {
  const auto Recursive = recursiveFunctions(*Program.IR);
  for (KernelDescription &Kernel : Program.Kernels) {
    const FunctionSet Reached = calleesOf(Program.threadFunction(Kernel));
    alignGridLoops(Kernel, Reached, *Program.IR);
    for (const Function *F : Reached) {
      if (F->getName() == "kcc_device_stop")
        Kernel.Flags |= abi::can_fail;
      if (F->getName() == "kcc_device_print_log")
        Kernel.Flags |= abi::prints;
      if (Recursive.contains(F) || any_of(instructions(*F), isDynamicAlloca))
        Kernel.StackBytes = Opts.StackBytes;
    }
  }
}

} // namespace kcc::detail
