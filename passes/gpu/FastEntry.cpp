#include "passes/gpu/FastEntry.h"

#include "passes/gpu/Aliasing.h"
#include "passes/gpu/Conditions.h"
#include "passes/gpu/Footprint.h"
#include "passes/gpu/NarrowAddresses.h"
#include "passes/gpu/NarrowIndices.h"
#include "passes/gpu/WidenLoops.h"
#include "passes/ir/ArgumentBlock.h"
#include "passes/ir/Primitives.h"
#include "passes/support/Functions.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace kcc::detail {
namespace {

bool deservesFastEntry(const Function &Thread, const KernelFacts &Kernel) {
  // Past this a kernel is bound by its arithmetic, and compiling it twice takes long.
  constexpr unsigned MostInstructions = 2000;
  return (Kernel.Flags & (abi::has_grid_loop | abi::uses_thread_index)) &&
         !(Kernel.Flags & (abi::cooperative | abi::prints)) && !Kernel.Memory.empty() &&
         count_if(Kernel.Memory, std::mem_fn(&MemoryArgument::isUsed)) <=
             abi::max_disjoint_arguments &&
         Thread.getInstructionCount() <= MostInstructions;
}

/// The last axis of each view is contiguous, and no axis runs backwards.
void assumeRowMajor(Function &Thread, const KernelFacts &Kernel, Conditions &Required) {
  for (LoadInst *Word : blockLoadsOf(Thread))
    for (const MemoryArgument &Argument : Kernel.Memory) {
      const abi::memory_argument &Layout = Argument.Layout;
      if (Layout.kind != abi::memory_kind::view || !Argument.isPlaced() ||
          !Word->getType()->isIntegerTy(64))
        continue;
      for (uint32_t Axis = 0; Axis < Layout.rank; ++Axis)
        if (blockOffsetOf(*Word) == Layout.strides_offset + Axis * sizeof(int64_t)) {
          const bool IsLast = Axis + 1 == Layout.rank;
          Required.bound(*Word, IsLast ? 1 : 0, IsLast ? 1 : LargestSmallIndex);
        }
    }
}

/// So that an element such as std::complex<float> moves in one piece.
void assumeWholeElementsAligned(Function &Thread, const KernelFacts &Kernel, Conditions &Required) {
  for (LoadInst *Word : blockLoadsOf(Thread))
    for (const MemoryArgument &Argument : Kernel.Memory) {
      const abi::memory_argument &Layout = Argument.Layout;
      const uint64_t Natural = MinAlign(Layout.element_size, WidestAccess);
      if (Layout.kind != abi::memory_kind::pointer && Argument.isPlaced() &&
          !Argument.has(abi::is_object) && Natural > Layout.element_alignment &&
          Word->getType()->isPointerTy() && blockOffsetOf(*Word) == Layout.data_offset)
        Required.align(*Word, Natural);
    }
}

/// LLVM loses the alignment of an iterator, and then loads an element piece by piece.
void alignIterators(Function &Thread) {
  if (none_of(instructions(Thread),
              [](const Instruction &I) { return isa<PHINode>(I) && I.getType()->isPointerTy(); }))
    return;
  Optimiser Opt;
  ScalarEvolution &Evolution = Opt.functionAnalyses().getResult<ScalarEvolutionAnalysis>(Thread);
  for (Instruction &I : instructions(Thread))
    if (Value *Address = getLoadStorePointerOperand(&I)) {
      const uint32_t Zeros = Evolution.getMinTrailingZeros(Evolution.getSCEV(Address));
      const Align Known(1U << std::min<uint32_t>(Zeros, Log2_64(WidestAccess)));
      setLoadStoreAlignment(&I, std::max(Known, getLoadStoreAlignment(&I)));
    }
}

/// The value of a primitive in a launch along x, or null.
Value *flatValueOf(CallInst &Call, Dealing Threads) {
  using enum Primitive;
  const std::optional<Primitive> Asked = primitiveOf(Call);
  if (Asked == GangRank || Asked == GangCount)
    return IRBuilder<>(&Call).CreateZExt(Asked == GangRank ? Threads.Rank : Threads.Count,
                                         Call.getType());
  if (Asked == GridContinues)
    return Call.getArgOperand(0);
  const auto *Axis = Call.arg_empty() ? nullptr : dyn_cast<ConstantInt>(Call.getArgOperand(0));
  const bool IsAcross = Axis && !Axis->isZero();
  if (Asked == GangLane || (IsAcross && has(Asked, trait::GivesIndex)))
    return ConstantInt::get(Call.getType(), 0);
  if (Asked == GangSize || Asked == RunLength || (IsAcross && has(Asked, trait::GivesShape)))
    return ConstantInt::get(Call.getType(), 1);
  return nullptr;
}

/// Leaves the rank and the count as calls, which keeps the loops recognisable.
Dealing flatten(Function &Thread) {
  IRBuilder<> B(Thread.getContext());
  B.SetInsertPointPastAllocas(&Thread);
  const auto Ask = [&](Primitive Query, uint64_t Least) {
    CallInst *Call = callPrimitive(B, Query);
    Call->addRangeRetAttr(ConstantRange(APInt(32, Least), APInt(32, Least + MaxFlatThreads)));
    Call->addRetAttr(Attribute::NoUndef);
    Call->setDoesNotAccessMemory();
    Call->setDoesNotThrow();
    return Call;
  };
  const Dealing Threads{Ask(Primitive::GpuFlatRank, 0), Ask(Primitive::GpuFlatCount, 1)};
  for (Instruction &I : make_early_inc_range(instructions(Thread)))
    if (auto *Call = dyn_cast<CallInst>(&I))
      if (Value *Known = flatValueOf(*Call, Threads)) {
        Call->replaceAllUsesWith(Known);
        Call->eraseFromParent();
      }
  return Threads;
}

void joinNeighbouringAccesses(Function &Thread, Optimiser &Opt) {
  // A pointer that came out of a vector would no longer be known for an argument.
  const SmallVector<LoadInst *> Words = blockLoadsOf(Thread);
  for (LoadInst *Word : Words)
    Word->setVolatile(true);
  Opt.run("load-store-vectorizer", Thread);
  for (LoadInst *Word : Words)
    Word->setVolatile(false);
  // The optimiser would split a load whose elements are used one by one, and scatter the pieces.
  for (Instruction &I : instructions(Thread))
    if (isa<LoadInst>(I) && I.getType()->isVectorTy()) {
      Value *Whole = IRBuilder<>(I.getNextNode()).CreateFreeze(&I);
      I.replaceUsesWithIf(Whole, [&](const Use &U) { return U.getUser() != Whole; });
    }
}

void tuneGridLoops(Function &Thread, const KernelFacts &Kernel, Conditions &Required,
                   Optimiser &Opt, FastEntry &Fast) {
  Fast.Needs |= abi::flat_launch;
  Fast.MaxThreads = MaxFlatThreads;
  narrowGridLoops(Thread, Required);
  Required.simplifyLoads(Thread);
  const Dealing Threads = flatten(Thread);
  // Unrolling removes the loop over a piece, which has one iteration here.
  Opt.run("sccp,instcombine<no-verify-fixpoint>,simplifycfg,loop(loop-unroll-full),simplifycfg,"
          "early-cse,instcombine<no-verify-fixpoint>,simplifycfg<sink-common-insts>",
          Thread);
  narrowArithmetic(Thread);
  Opt.run("instcombine<no-verify-fixpoint>,simplifycfg,loop-simplify", Thread);
  // Only now may the optimiser drop or move the two calls.
  for (Instruction *Query : {Threads.Rank, Threads.Count})
    cast<CallInst>(Query)->addFnAttr(Attribute::WillReturn);

  const auto Deals = [](const Function *F) { return primitiveOf(*F) == Primitive::GangRank; };
  if ((Kernel.Flags & abi::uniform_shape) || any_of(calleesOf(Thread), Deals))
    return;
  const auto [Run, InPlace] = widenGridLoops(Thread, Kernel, Threads, Required);
  if (Run == 1)
    return;
  Fast.Needs |= abi::disjoint_arguments;
  Fast.MaxThreads /= Run;
  Fast.Run = Run;
  Fast.InPlace = InPlace;
  joinNeighbouringAccesses(Thread, Opt);
}

/// Whether the thread does nothing but one loop, which has loops inside.
bool isUneven(Function &Thread, const KernelFacts &Kernel) {
  const DominatorTree Dominators(Thread);
  const LoopInfo Loops(Dominators);
  if ((Kernel.Flags & abi::uses_thread_index) || Loops.getTopLevelLoops().size() != 1 ||
      Loops.getTopLevelLoops().front()->isInnermost())
    return false;
  const Footprints Memory(Thread, Kernel);
  return none_of(instructions(Thread), [&](const Instruction &I) {
    const Provenance Written = Memory.of(I).Writes;
    return (Written.Arguments.any() || Written.isUnknown()) && !Loops.getLoopFor(I.getParent());
  });
}

} // namespace

void addFastThread(Function &Thread, KernelFacts &Kernel, Optimiser &Opt) {
  if (!deservesFastEntry(Thread, Kernel))
    return;
  ValueToValueMapTy Map;
  Function &Copy = *CloneFunction(&Thread, Map);
  FastEntry Fast;
  Conditions Required;
  assumeRowMajor(Copy, Kernel, Required);
  assumeWholeElementsAligned(Copy, Kernel, Required);
  if ((Kernel.Flags & abi::has_grid_loop) && Kernel.FixedBlock[1] <= 1 &&
      Kernel.FixedBlock[2] <= 1) {
    tuneGridLoops(Copy, Kernel, Required, Opt, Fast);
    Fast.IsUneven = isUneven(Copy, Kernel);
  } else {
    Required.simplifyLoads(Copy);
  }
  if (narrowAddresses(Copy, Kernel, Required))
    Fast.Needs |= abi::small_arguments;
  if (markIndependentAccesses(Copy, Kernel, Fast.InPlace))
    Fast.Needs |= abi::disjoint_arguments;
  Fast.Conditions = Required.list();
  if (Fast.Needs == 0 && Fast.Conditions.empty()) {
    Copy.eraseFromParent();
    return;
  }
  Required.markAlignments(Copy);
  alignIterators(Copy);

  Fast.Entry = Kernel.Entry + "_fast";
  if (GlobalValue *Namesake = Thread.getParent()->getNamedValue(Fast.Entry))
    Namesake->setName(Fast.Entry + ".user");
  Copy.setName(Fast.Entry);
  Kernel.Fast = std::move(Fast);
}

} // namespace kcc::detail
