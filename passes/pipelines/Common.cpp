#include "passes/pipelines/Common.h"

#include "passes/check/Accesses.h"
#include "passes/check/Bounds.h"
#include "passes/check/ParallelLoops.h"
#include "passes/check/StackDepth.h"
#include "passes/check/Subscripts.h"
#include "passes/check/Watch.h"
#include "passes/common/Access.h"
#include "passes/common/Aggregates.h"
#include "passes/common/AtomicScopes.h"
#include "passes/common/BlockShape.h"
#include "passes/common/Convergence.h"
#include "passes/common/Debugging.h"
#include "passes/common/Division.h"
#include "passes/common/Failures.h"
#include "passes/common/GridRuns.h"
#include "passes/common/Heap.h"
#include "passes/common/Isolate.h"
#include "passes/common/Leftovers.h"
#include "passes/common/LoopCounts.h"
#include "passes/common/Needs.h"
#include "passes/common/Overwrites.h"
#include "passes/common/Parameters.h"
#include "passes/common/Questions.h"
#include "passes/common/SharedVariables.h"
#include "passes/common/Simplify.h"
#include "passes/common/StandardAtomics.h"
#include "passes/common/SupportLibrary.h"
#include "passes/common/ThreadFunctions.h"
#include "passes/data/Placement.h"
#include "passes/math/Math.h"
#include "passes/program/DoomedPaths.h"
#include "passes/program/HostGlobals.h"
#include "passes/program/LibraryHabits.h"
#include "passes/program/VirtualCalls.h"
#include "passes/serial/Copies.h"
#include "passes/serial/Forms.h"
#include "passes/x86/Meanings.h"

#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace kcc::detail {

Pipeline commonPipeline(const Options &Opts, Purpose For, bool Forks, CommonResults &Results) {
  const bool IsMain = For == Purpose::EveryDevice, Watches = For == Purpose::Watching;
  // The in-order copy of a serial kernel gets these when its loops are chosen.
  const auto ExceptInOrder = [](void (*Run)(Function &, KernelFacts &)) {
    return [Run](Function &Thread, KernelFacts &Kernel) {
      if (Kernel.Role != KernelRole::InOrder)
        Run(Thread, Kernel);
    };
  };
  Pipeline P;
  // clang-format off
  // Make Clang's CUDA code mean what the host's C++ means, on any device.
  P.add("add-thread-functions", addThreadFunctions);
  P.add("choose-collectives", [&](Module &M) { chooseCollectives(M, /*MayBePrimitives=*/!Opts.Check); });
  P.add("extract-shared-variables", extractSharedVariables);
  P.add("skip-static-initialisers", skipStaticInitialisers);
  P.add("lower-virtual-calls", lowerVirtualCalls);
  P.add("leave-owners-uncounted", leaveOwnersUncounted);
  P.add("isolate-kernels", isolateKernels);
  P.add("lower-x86-code", lowerX86Code);
  P.add("prefer-stack-scratch", preferStackScratch);
  P.add("pass-whole-aggregates", passWholeAggregates);
  P.add("decline-optional-memory", declineOptionalMemory);
  P.add("lower-standard-atomics", lowerStandardAtomics);
  P.add("scope-kcc-atomics", scopeKccAtomics);
  P.add("mark-failures", markFailures);
  P.add("link-support-library", linkSupportLibrary);
  P.add("check-divisions", checkDivisions, Opts.Check);
  P.add("define-division-by-zero", defineDivisionByZero);
  P.add("lower-common-math", [&](Module &M) { return lowerCommonMath(M, Opts); });
  P.add("mark-waiters-convergent", markWaitersConvergent);
  P.add("lay-out-shared-memory", layOutSharedMemory);

  // Until then the optimiser knows that globals differ. A copy must agree on the parameters.
  P.add("pass-host-globals-early", passHostGlobals, Forks);

  // The checks need the source's own subscripts and accesses, before any is optimised.
  P.add("check-subscripts", checkSubscripts, Opts.Check);
  P.add("mark-accesses", markAccesses, Opts.Check);
  P.add("copy-serial-kernels", copySerialKernels); // Before anything is inlined.
  P.add("check-bounds", checkBounds, Opts.Check);

  P.add(ForkPass, [&](Module &M) { Results.Fork = CloneModule(M); }, Forks && IsMain);
  P.add("adopt-serial-forms", adoptSerialForms, !IsMain);
  P.add("watch-parallel-loops", watchParallelLoops, Watches);
  P.add("drop-forked-serial-markers", dropSerialMarkers, !IsMain);
  P.add("unmark-accesses", unmarkAccesses, Opts.Check && IsMain);
  P.add("keep-users-functions", keepUsersFunctions, For == Purpose::Debugging);
  P.add("simplify", simplify, !Watches);
  P.add("drop-local-class-markers", dropLocalClassMarkers, IsMain);
  P.add("cut-doomed-paths", cutDoomedPaths);
  P.add("fail-at-allocations", failAtAllocations);
  P.add("drop-unused-globals", dropUnusedGlobals, IsMain && !Forks);
  P.add("pass-host-globals", passHostGlobals, IsMain && !Forks);
  P.addForKernels("read-parameters-in-place", ExceptInOrder([](Function &Thread, KernelFacts &) { readParametersInPlace(Thread); }), IsMain);

  // Find out what each kernel does.
  P.add("find-misuses", [&](DeviceProgram &Program) { Results.Misuses = findMisuses(Program); }, IsMain);
  // The CPU's copy would not follow, and check-bounds has done this before it was made.
  P.addForKernels("place-arguments", [Forks](Function &Thread, KernelFacts &Kernel) { placeArguments(Thread, Kernel, !Forks); }, IsMain && !Opts.Check);
  P.add("find-serial-stores", [&](DeviceProgram &Program) { Results.SerialStores = findSerialStores(Program); }, IsMain);
  P.add("find-partial-sums", [&](DeviceProgram &Program) { Results.PartialSums = findPartialSums(Program); }, IsMain);
  P.addForKernels("describe-access", ExceptInOrder(describeAccess), IsMain);
  P.add("remove-visit-markers", removeVisitMarkers);
  P.add("choose-serial-forms", [&, Forks](DeviceProgram &Program) { chooseSerialForms(Program, Opts, !Forks, Results.SerialStores); }, IsMain);
  P.add("drop-serial-markers", dropSerialMarkers, IsMain);
  P.add("drop-class-markers", dropClassMarkers);
  P.addForKernels("fold-fixed-blocks", foldFixedBlock);

  // Nothing may be left that a device lacks.
  P.add("fail-at-frees", failAtFrees);
  P.add("remove-avoidable-leftovers", removeAvoidableLeftovers);
  P.add("find-leftovers", [&](DeviceProgram &Program) { Results.Leftovers = findLeftovers(Program); }, !Watches);
  P.add("cut-off-leftovers", cutOffLeftovers, Watches);

  P.add("watch-accesses", watchAccesses, Watches);
  P.add("watch-stack-depth", [&](DeviceProgram &Program) { watchStackDepth(Program, Opts.StackBytes); }, Watches);
  P.add("lower-failures", lowerFailures);
  P.add("describe-needs", [&](DeviceProgram &Program) { describeNeeds(Program, Opts); });
  P.addForKernels("align-grid-loops", alignGridLoops);
  P.addForKernels("estimate-loop-counts", estimateLoopCounts, IsMain);
  P.addForKernels("mark-checked", markChecked, Watches);
  P.add("link-check-library", linkCheckLibrary, Watches);
  P.addVerifier("verify-device-ir");
  // clang-format on
  return P;
}

} // namespace kcc::detail
