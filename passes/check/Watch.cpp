#include "passes/check/Watch.h"

#include "passes/check/Accesses.h"
#include "passes/check/Objects.h"
#include "passes/check/Patterns.h"
#include "passes/check/PlaceTable.h"
#include "passes/ir/Divergence.h"
#include "passes/ir/Primitives.h"
#include "passes/math/Math.h"
#include "passes/support/Functions.h"

#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

extern "C" const char KccCheckLibraryBegin[], KccCheckLibraryEnd[];

namespace kcc::detail {
namespace {

/// Whether the result may differ if another thread were to run the same iteration.
bool mayTellThreadsApart(const Instruction &I, const ObjectFinder &Objects) {
  if (const auto *Load = dyn_cast<LoadInst>(&I))
    return any_of(Objects.behind(*Load->getPointerOperand()),
                  [](const Object &Source) { return Source.Kind == ObjectKind::Local; });
  const auto *Call = dyn_cast<CallInst>(&I);
  if (!Call)
    return isa<AtomicRMWInst, AtomicCmpXchgInst>(I);
  return entersDefinition(*Call) ||
         has(primitiveOf(I), trait::Waits | trait::GivesIndex | trait::GivesShape);
}

class FunctionWatcher {
public:
  FunctionWatcher(Function &F, const DeviceProgram &Program, const ObjectFinder &Objects,
                  PlaceTable &Where)
      : F(F), Program(Program), Objects(Objects), Where(Where), Flow(F), ByThread(Flow, {}) {
    for (const Instruction &I : instructions(F))
      if (mayTellThreadsApart(I, Objects))
        ByThread.addSeed(I);
  }

  /// \p Kernel is null unless this is its thread function.
  void run(const KernelFacts *Kernel, bool WritesOnlyArguments) {
    if (Kernel)
      Hints = findPatterns(F, *Kernel, Objects, ByThread);
    for (Instruction &I : make_early_inc_range(instructions(F))) {
      auto *Call = dyn_cast<CallInst>(&I);
      const std::optional<Primitive> Callee = primitiveOf(I);
      IRBuilder<> B(&I);
      if (Callee == Primitive::Access)
        watch(B, {Call}, Kernel, WritesOnlyArguments);
      else if (Callee == Primitive::GridIteration)
        callPrimitive(B, Primitive::WatchIteration, to_vector_of<Value *>(Call->args()));
      else if (Callee == Primitive::GridContinues)
        callPrimitive(B, Primitive::WatchLoop,
                      {B.CreateZExt(Call->getArgOperand(0), B.getInt32Ty())});
      else if (Call && isWait(Call->getCalledFunction()))
        callPrimitive(B, Primitive::WatchWait, {B.getInt32(Where.ofWait(I))});
      else if (Call && entersDefinition(*Call) && (Kernel || Where.isUsers(I)))
        callPrimitive(B, Primitive::WatchCall, {B.getInt32(Where.ofAccess(I))});
      else if (const auto *Fence = dyn_cast<FenceInst>(&I);
               Fence && Fence->getSyncScopeID() != SyncScope::SingleThread)
        callPrimitive(B, Primitive::WatchFence, {B.getInt32(flagsOf(Fence->getOrdering()))});
    }
  }

private:
  void watch(IRBuilder<> &B, const Access Marked, const KernelFacts *Kernel,
             bool WritesOnlyArguments) {
    const bool FollowsThread = !Kernel || ByThread.varies(*Marked.Marker);
    const uint64_t Through = Kernel && WritesOnlyArguments && !Marked.mayHave(abi::writes) &&
                                     !Marked.mayHave(abi::is_atomic)
                                 ? argumentsOf(Marked, *Kernel)
                                 : 0;
    Value *Place = B.getInt32(Where.ofAccess(*Marked.Marker));
    if (!Kernel && !Where.isUsers(*Marked.Marker))
      Place = callPrimitive(B, Primitive::WatchCaller);
    callPrimitive(B, Primitive::WatchAccess,
                  {Marked.address(), Marked.bytes(), Place,
                   B.CreateOr(flagsFor(Marked), FollowsThread ? abi::follows_thread : 0U),
                   B.getInt64(Through), B.getInt32(Hints.lookup(Marked.Marker))});
  }

  /// A copy of an empty std::optional has parts that nobody wrote. Where the memory may hold such a
  /// type, a copy is at fault only if all of it is uninitialised.
  Value *flagsFor(const Access Marked) const {
    auto *Flags = dyn_cast<ConstantInt>(Marked.flags());
    const auto IsPlain = [&](const Object &Source) {
      return Source.Kind == ObjectKind::Shared &&
             !Program.Shared[sharedNumberOf(*cast<CallInst>(Source.Start))].HasSpareBytes;
    };
    // Only shared memory is known to be uninitialised.
    if (Flags && all_of(Objects.behind(*Marked.address()), std::mem_fn(&Object::Argument)))
      return ConstantInt::get(Flags->getType(), Flags->getZExtValue() & UINT16_MAX);
    if (!Flags || Flags->getZExtValue() >> abi::piece_shift <= 1 ||
        all_of(Objects.behind(*Marked.address()), IsPlain))
      return Marked.flags();
    const auto *Bytes = dyn_cast<ConstantInt>(Marked.bytes());
    const uint64_t Whole = Bytes ? Bytes->getLimitedValue(UINT16_MAX) : UINT16_MAX;
    return ConstantInt::get(Flags->getType(),
                            (Flags->getZExtValue() & UINT16_MAX) | Whole << abi::piece_shift);
  }

  /// As bits of checked_thread::watched_arguments; 0 if it may be to other memory.
  uint64_t argumentsOf(const Access Marked, const KernelFacts &Kernel) const {
    uint64_t Bits = 0;
    for (const Object &Target : Objects.behind(*Marked.address())) {
      if (Target.isPrivate())
        continue;
      if (!Target.Argument || Target.Argument - Kernel.Memory.data() >= 64)
        return 0;
      Bits |= uint64_t{1} << (Target.Argument - Kernel.Memory.data());
    }
    return Bits;
  }

  Function &F;
  const DeviceProgram &Program;
  const ObjectFinder &Objects;
  PlaceTable &Where;
  GoalFlow Flow;
  Divergence ByThread;
  DenseMap<const Instruction *, uint32_t> Hints;
};

/// The functions that write through a pointer of unknown origin.
FunctionSet strayWriters(DeviceProgram &Program, const ObjectFinder &Objects) {
  FunctionSet Found;
  for (const Access Marked : accessesIn(*Program.IR))
    if (Marked.mayHave(abi::writes) &&
        any_of(Objects.behind(*Marked.address()),
               [](const Object &Target) { return Target.Kind == ObjectKind::Unknown; }))
      Found.insert(Marked.Marker->getFunction());
  return Found;
}

/// The runtime knows a thread's variables by its stack. AddressSanitizer would move them off it,
/// except in a function with inline assembly.
void keepLocalsOnStack(Function &F) {
  if (none_of(F.getEntryBlock(), IsaPred<AllocaInst>))
    return;
  IRBuilder<> B(F.getEntryBlock().getTerminator());
  B.CreateCall(InlineAsm::get(FunctionType::get(B.getVoidTy(), false), "", "",
                              /*hasSideEffects=*/true));
}

/// What was inferred from the markers is not true of the calls that replace them.
void forgetMemoryEffects(Function &F) {
  F.removeFnAttr(Attribute::Memory);
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallInst>(&I))
      Call->removeFnAttr(Attribute::Memory);
}

} // namespace

void watchAccesses(DeviceProgram &Program) {
  Module &M = *Program.IR;
  const ObjectFinder Objects(Program);
  const FunctionSet Stray = strayWriters(Program, Objects);
  PlaceTable Where(Program);
  for (Function *F : to_vector(make_pointer_range(M))) {
    if (F->isDeclaration())
      continue;
    const auto Kernel = find_if(Program.Kernels, [&](auto &K) { return K.Entry == F->getName(); });
    const bool IsEntry = Kernel != Program.Kernels.end();
    FunctionWatcher(*F, Program, Objects, Where)
        .run(IsEntry ? &*Kernel : nullptr,
             IsEntry && none_of(calleesOf(*F), [&](Function *G) { return Stray.contains(G); }));
    keepLocalsOnStack(*F);
    forgetMemoryEffects(*F);
  }
  unmarkAccesses(M);
  Constant *Table = Where.table();
  for (const KernelFacts &Kernel : Program.Kernels) {
    IRBuilder<> B(M.getContext());
    B.SetInsertPointPastAllocas(&Program.threadFunction(Kernel));
    callPrimitive(B, Primitive::WatchStart, {Table});
  }
}

void markChecked(Function & /*Thread*/, KernelFacts &Kernel) {
  Kernel.Flags |= abi::checked;
  // Short runs give a short loop to many threads, as on a GPU.
  constexpr uint32_t LongestCommonRun = 16;
  Kernel.CpuRunLength = std::min(Kernel.CpuRunLength, LongestCommonRun);
}

void linkCheckLibrary(Module &M) { linkDeviceLibrary(M, KccCheckLibraryBegin, KccCheckLibraryEnd); }

} // namespace kcc::detail
