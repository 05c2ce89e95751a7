#include "passes/nvptx/FastEntry.h"

#include "passes/device/Utilities.h"
#include "passes/nvptx/ArgumentBlock.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace kcc::detail {
namespace {

constexpr StringLiteral NotesName = "kcc.fast";

bool deservesFastEntry(const Function &Thread, const KernelDescription &Kernel) {
  // Past this a kernel is bound by its arithmetic, and compiling it twice takes long.
  constexpr unsigned MostInstructions = 2000;
  return (Kernel.Flags & (abi::has_grid_loop | abi::uses_thread_index)) &&
         !(Kernel.Flags & (abi::cooperative | abi::prints)) && !Kernel.Memory.empty() &&
         Kernel.Memory.size() <= abi::max_disjoint_arguments &&
         Thread.getInstructionCount() <= MostInstructions;
}

void run(Optimiser &Opt, StringRef Pipeline, Function &F) {
  FunctionPassManager Passes;
  cantFail(Opt.builder().parsePassPipeline(Passes, Pipeline));
  Passes.run(F, Opt.functionAnalyses());
  Opt.functionAnalyses().clear();
}

/// The last axis of each view is contiguous, and no axis runs backwards.
void assumeRowMajor(Function &Thread, const KernelDescription &Kernel, Conditions &Required) {
  for (LoadInst *Word : blockLoadsOf(Thread))
    for (const MemoryArgument &Argument : Kernel.Memory) {
      const abi::memory_argument &Layout = Argument.Layout;
      if (Layout.kind != abi::memory_kind::view || !Word->getType()->isIntegerTy(64))
        continue;
      for (uint32_t Axis = 0; Axis < Layout.rank; ++Axis)
        if (blockOffsetOf(*Word) == Layout.strides_offset + Axis * sizeof(int64_t)) {
          const bool IsLast = Axis + 1 == Layout.rank;
          Required.bound(*Word, IsLast ? 1 : 0, IsLast ? 1 : LargestSmallIndex);
        }
    }
}

/// So that an element such as std::complex<float> moves in one piece.
void assumeWholeElementsAligned(Function &Thread, const KernelDescription &Kernel,
                                Conditions &Required) {
  for (LoadInst *Word : blockLoadsOf(Thread))
    for (const MemoryArgument &Argument : Kernel.Memory) {
      const abi::memory_argument &Layout = Argument.Layout;
      const uint64_t Natural = MinAlign(Layout.element_size, WidestAccess);
      if (Layout.kind != abi::memory_kind::pointer && Natural > Layout.element_alignment &&
          Word->getType()->isPointerTy() && blockOffsetOf(*Word) == Layout.data_offset)
        Required.align(*Word, Natural);
    }
}

/// The value of a primitive in a launch along x, or null.
Value *flatValueOf(CallInst &Call, Dealing Threads) {
  StringRef Name = Call.getCalledFunction() ? Call.getCalledFunction()->getName() : "";
  if (!Name.consume_front("kcc_device_"))
    return nullptr;
  if (Name == "gang_rank" || Name == "gang_count")
    return IRBuilder<>(&Call).CreateZExt(Name == "gang_rank" ? Threads.Rank : Threads.Count,
                                         Call.getType());
  if (Name == "grid_continues")
    return Call.getArgOperand(0);
  const auto *Axis = Call.arg_empty() ? nullptr : dyn_cast<ConstantInt>(Call.getArgOperand(0));
  const bool IsAcross = Axis && !Axis->isZero();
  if (Name == "gang_lane" || (IsAcross && (Name == "thread_idx" || Name == "block_idx")))
    return ConstantInt::get(Call.getType(), 0);
  if (Name == "gang_size" || Name == "run_length" ||
      (IsAcross && (Name == "block_dim" || Name == "grid_dim")))
    return ConstantInt::get(Call.getType(), 1);
  return nullptr;
}

/// Leaves the rank and the count as calls, which keeps the loops recognisable.
Dealing flatten(Function &Thread) {
  IRBuilder<> B(Thread.getContext());
  B.SetInsertPointPastAllocas(&Thread);
  const auto Ask = [&](StringRef Name, uint64_t Least) {
    CallInst *Call = callLibrary(B, Name, {}, B.getInt32Ty());
    Call->addRangeRetAttr(ConstantRange(APInt(32, Least), APInt(32, Least + MaxFlatThreads)));
    Call->addRetAttr(Attribute::NoUndef);
    Call->setDoesNotAccessMemory();
    Call->setDoesNotThrow();
    return Call;
  };
  const Dealing Threads{Ask("kcc_gpu_flat_rank", 0), Ask("kcc_gpu_flat_count", 1)};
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
  run(Opt, "load-store-vectorizer", Thread);
  for (LoadInst *Word : Words)
    Word->setVolatile(false);
  // The optimiser would split a load whose elements are used one by one, and scatter the pieces.
  for (Instruction &I : instructions(Thread))
    if (isa<LoadInst>(I) && I.getType()->isVectorTy()) {
      Value *Whole = IRBuilder<>(I.getNextNode()).CreateFreeze(&I);
      I.replaceUsesWithIf(Whole, [&](const Use &U) { return U.getUser() != Whole; });
    }
}

/// Returns the most threads that the loops can now serve.
uint64_t tuneGridLoops(Function &Thread, const KernelDescription &Kernel, Conditions &Required,
                       Optimiser &Opt, uint32_t &Needs) {
  narrowGridLoops(Thread, Required);
  Required.simplifyLoads(Thread);
  const Dealing Threads = flatten(Thread);
  // Unrolling removes the loop over a piece, which has one iteration here.
  run(Opt,
      "sccp,instcombine<no-verify-fixpoint>,simplifycfg,loop(loop-unroll-full),simplifycfg,"
      "early-cse,instcombine<no-verify-fixpoint>,simplifycfg<sink-common-insts>",
      Thread);
  narrowArithmetic(Thread);
  run(Opt, "instcombine<no-verify-fixpoint>,simplifycfg,loop-simplify", Thread);
  // Only now may the optimiser drop or move the two calls.
  for (Instruction *Query : {Threads.Rank, Threads.Count})
    cast<CallInst>(Query)->addFnAttr(Attribute::WillReturn);

  const auto Deals = [](const Function *F) { return F->getName() == "kcc_device_gang_rank"; };
  if ((Kernel.Flags & abi::uniform_shape) || any_of(calleesOf(Thread), Deals))
    return MaxFlatThreads;
  const unsigned Run = widenGridLoops(Thread, Kernel, Threads, Required);
  if (Run > 1) {
    Needs |= abi::disjoint_arguments;
    joinNeighbouringAccesses(Thread, Opt);
  }
  return MaxFlatThreads / Run;
}

/// Whether the thread does nothing but one loop, which has loops inside.
bool isUneven(Function &Thread, const KernelDescription &Kernel) {
  const DominatorTree Dominators(Thread);
  const LoopInfo Loops(Dominators);
  if ((Kernel.Flags & abi::uses_thread_index) || Loops.getTopLevelLoops().size() != 1 ||
      Loops.getTopLevelLoops().front()->isInnermost())
    return false;
  return none_of(instructions(Thread), [&](const Instruction &I) {
    const Origins Written = footprintOf(I, Kernel).Writes;
    return (Written.Arguments.any() || Written.Unknown) && !Loops.getLoopFor(I.getParent());
  });
}

/// As {general entry, [needs, most threads, unevenness, then five numbers for each condition]}.
void note(Module &M, StringRef Entry, const FastEntry &Fast) {
  SmallVector<uint64_t> Numbers{Fast.Needs, Fast.MaxThreads, Fast.IsUneven};
  for (const abi::word_condition &C : Fast.Conditions)
    Numbers.append({C.offset, C.size, C.least, C.most, C.alignment});
  LLVMContext &Context = M.getContext();
  M.getOrInsertNamedMetadata(NotesName)->addOperand(
      MDNode::get(Context, {MDString::get(Context, Entry),
                            ConstantAsMetadata::get(ConstantDataArray::get(Context, Numbers))}));
}

bool canFail(Function &Entry) {
  return any_of(calleesOf(Entry),
                [](const Function *F) { return F->getIntrinsicID() == Intrinsic::nvvm_exit; });
}

} // namespace

void addFastThread(Function &Thread, const KernelDescription &Kernel, Optimiser &Opt) {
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
    Fast.Needs |= abi::flat_launch;
    Fast.MaxThreads = tuneGridLoops(Copy, Kernel, Required, Opt, Fast.Needs);
    Fast.IsUneven = isUneven(Copy, Kernel);
  } else {
    Required.simplifyLoads(Copy);
  }
  if (markIndependentAccesses(Copy, Kernel))
    Fast.Needs |= abi::disjoint_arguments;
  Fast.Conditions = Required.list();
  if (Fast.Needs == 0 && Fast.Conditions.empty()) {
    Copy.eraseFromParent();
    return;
  }
  Required.markAlignments(Copy);

  Module &M = *Thread.getParent();
  const std::string Name = fastEntryName(Kernel.Entry);
  if (GlobalValue *Namesake = M.getNamedValue(Name))
    Namesake->setName(Name + ".user");
  Copy.setName(Name);
  note(M, Kernel.Entry, Fast);
}

StringMap<FastEntry> fastEntriesOf(const Module &Lowered) {
  StringMap<FastEntry> Entries;
  const NamedMDNode *Notes = Lowered.getNamedMetadata(NotesName);
  if (!Notes)
    return Entries;
  for (const MDNode *Note : Notes->operands()) {
    const StringRef Entry = cast<MDString>(Note->getOperand(0))->getString();
    const auto &Numbers = *mdconst::extract<ConstantDataArray>(Note->getOperand(1));
    uint64_t Index = 0;
    const auto Next = [&] { return Numbers.getElementAsInteger(Index++); };
    const auto Next32 = [&] { return static_cast<uint32_t>(Next()); };
    FastEntry &Fast = Entries[Entry] = {{}, Next32(), Next(), Next() != 0};
    while (Index < Numbers.getNumElements())
      Fast.Conditions.push_back({Next32(), Next32(), Next(), Next(), Next()});
    // The conditions often rule out every failure, and the launch then need not fetch the log.
    Fast.CanFail = canFail(*Lowered.getFunction(fastEntryName(Entry)));
  }
  return Entries;
}

} // namespace kcc::detail
