#include "passes/cpu/StreamStores.h"

#include "passes/ir/Provenance.h"
#include "passes/support/Functions.h"
#include "passes/support/Ordering.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

using namespace llvm;

namespace kcc::detail {
namespace {

constexpr uint64_t LineBytes = 64, SmallestBytes = 16;

/// Stores with no other access between them, each starting where the last one ends.
struct Run {
  SmallVector<StoreInst *, 4> Stores;
  uint64_t Bytes = 0;
  uint64_t Alignment = 0; ///< What the first address needs.
  /// Null, or whether the loop is so short that the address needs a whole line's alignment after
  /// all.
  Value *IsBrief = nullptr;
};

bool isOnlyWritten(const MemoryArgument &Argument) {
  return Argument.Layout.use == abi::access::write || Argument.Layout.use == abi::access::overwrite;
}

bool releases(const Instruction &I) { return isReleaseOrStronger(orderingOf(I)); }

/// On x86 a release emits no fence, and so would not order a non-temporal store.
bool mayPublish(Function &Entry, const KernelFacts &Kernel) {
  return (Kernel.Flags & (abi::cooperative | abi::checked)) ||
         any_of(calleesOf(Entry),
                [](const Function *F) { return any_of(instructions(*F), releases); });
}

class RunFinder {
public:
  RunFinder(Function &Entry, const KernelFacts &Kernel, FunctionAnalysisManager &Analyses)
      : Entry(Entry), Kernel(Kernel), Loops(Analyses.getResult<LoopAnalysis>(Entry)),
        Evolution(Analyses.getResult<ScalarEvolutionAnalysis>(Entry)) {}

  std::vector<Run> find() {
    for (BasicBlock &Block : Entry)
      for (Instruction &I : Block)
        if (I.mayReadOrWriteMemory() || I.isTerminator())
          visit(I);
    return std::move(Found);
  }

private:
  void visit(Instruction &I) {
    auto *Store = dyn_cast<StoreInst>(&I);
    Type *Stored = Store ? Store->getValueOperand()->getType() : nullptr;
    const uint64_t Bytes = Store && Stored->isVectorTy() && Store->isSimple()
                               ? Entry.getDataLayout().getTypeStoreSize(Stored).getFixedValue()
                               : 0;
    if (Bytes < SmallestBytes || !isPowerOf2_64(Bytes) || !isOutput(*Store->getPointerOperand()))
      return close();
    if (!Open.Stores.empty() &&
        Store->getPointerOperand()->getPointerOffsetFrom(Open.Stores[0]->getPointerOperand(),
                                                         Entry.getDataLayout()) != Open.Bytes)
      close();
    Open.Stores.push_back(Store);
    Open.Bytes += Bytes;
  }

  bool isOutput(const Value &Address) {
    if (!Pointers)
      Pointers.emplace(Entry, Kernel);
    const Provenance Target = Pointers->of(Address);
    return Target.isOnlyArguments() && all_of(Target.Arguments.set_bits(), [&](unsigned Index) {
             return isOnlyWritten(Kernel.Memory[Index]);
           });
  }

  void close() {
    Run Done = std::exchange(Open, {});
    if (Done.Stores.empty())
      return;
    if (Done.Bytes % LineBytes != 0 || isAmidCalls(*Done.Stores[0]))
      return;
    Done.IsBrief = continuesNextTime(Done) ? askIfBrief(Done) : nullptr;
    Done.Alignment = Done.IsBrief ? SmallestBytes : LineBytes;
    Found.push_back(std::move(Done));
  }

  /// The first and the last line of such a loop get both kinds of store, which costs as much as
  /// streaming saves in many lines. Gives null if the loop's length is not known.
  Value *askIfBrief(const Run &R) {
    constexpr uint64_t LongBytes = 4096;
    const Loop &Around = *Loops.getLoopFor(R.Stores[0]->getParent());
    const SCEV *Repeats = Evolution.getBackedgeTakenCount(&Around);
    BasicBlock *Before = Around.getLoopPredecessor();
    SCEVExpander Expander(Evolution, "repeats");
    if (isa<SCEVCouldNotCompute>(Repeats) || !Before ||
        !Expander.isSafeToExpandAt(Repeats, Before->getTerminator()))
      return nullptr;
    IRBuilder<> B(Before->getTerminator());
    Value *Count =
        B.CreateFreeze(Expander.expandCodeFor(Repeats, nullptr, Before->getTerminator()));
    return B.CreateICmpULT(B.CreateZExtOrTrunc(Count, B.getInt64Ty()),
                           B.getInt64(LongBytes / R.Bytes));
  }

  /// Such a loop is bound by its arithmetic, and is slow enough for a line to leave half written.
  bool isAmidCalls(const StoreInst &Store) const {
    const Loop *Around = Loops.getLoopFor(Store.getParent());
    const auto Calls = [](const Instruction &I) {
      return isa<CallInst>(I) && !isa<IntrinsicInst>(I);
    };
    return Around &&
           any_of(Around->blocks(), [&](const BasicBlock *B) { return any_of(*B, Calls); });
  }

  /// Then the next iteration completes a line that this one starts.
  bool continuesNextTime(const Run &R) const {
    const auto *Walk =
        dyn_cast<SCEVAddRecExpr>(Evolution.getSCEV(R.Stores[0]->getPointerOperand()));
    const auto *Step = Walk ? dyn_cast<SCEVConstant>(Walk->getStepRecurrence(Evolution)) : nullptr;
    return Step && Walk->getLoop() == Loops.getLoopFor(R.Stores[0]->getParent()) &&
           Step->getAPInt() == R.Bytes;
  }

  Function &Entry;
  const KernelFacts &Kernel;
  const LoopInfo &Loops;
  ScalarEvolution &Evolution;
  std::optional<ProvenanceAnalysis> Pointers;
  Run Open;
  std::vector<Run> Found;
};

/// \p Forbidden has every bit set if the launch fits the cache, so that one test serves for both.
void addStreamingCopy(const Run &R, Value &Forbidden) {
  IRBuilder<> B(R.Stores.back());
  Value *Address = B.CreatePtrToInt(R.Stores[0]->getPointerOperand(), B.getInt64Ty());
  Value *Bits = &Forbidden;
  if (R.IsBrief)
    Bits = B.CreateOr(Bits, B.CreateSelect(R.IsBrief, B.getInt64(LineBytes - 1), B.getInt64(0)));
  Instruction *Streaming = nullptr, *Plain = nullptr;
  SplitBlockAndInsertIfThenElse(B.CreateIsNull(B.CreateAnd(Address, Bits)),
                                R.Stores.back()->getIterator(), &Streaming, &Plain);
  uint64_t Offset = 0;
  for (StoreInst *Store : R.Stores) {
    auto *Copy = cast<StoreInst>(Store->clone());
    Copy->setAlignment(commonAlignment(Align(R.Alignment), Offset));
    Copy->setMetadata(LLVMContext::MD_nontemporal,
                      MDNode::get(B.getContext(), ConstantAsMetadata::get(B.getInt32(1))));
    Copy->insertBefore(Streaming->getIterator());
    Store->moveBefore(Plain->getIterator());
    Offset += Store->getDataLayout().getTypeStoreSize(Store->getValueOperand()->getType());
  }
}

} // namespace

void streamStores(Function &Entry, const KernelFacts &Kernel, FunctionAnalysisManager &Analyses) {
  if (none_of(Kernel.Memory, isOnlyWritten))
    return;
  const std::vector<Run> Runs = RunFinder(Entry, Kernel, Analyses).find();
  if (Runs.empty() || mayPublish(Entry, Kernel))
    return;
  IRBuilder<> B(&*Entry.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  Value *Field = B.CreateConstInBoundsGEP1_64(B.getInt8Ty(), Entry.getArg(1),
                                              offsetof(abi::cpu_block, exceeds_cache));
  Value *Streams = B.CreateICmpEQ(B.CreateLoad(B.getInt64Ty(), Field), B.getInt64(1));
  DenseMap<uint64_t, Value *> Forbidden;
  for (const Run &R : Runs)
    if (Value *&Bits = Forbidden[R.Alignment]; !Bits)
      Bits = B.CreateSelect(Streams, B.getInt64(R.Alignment - 1), B.getInt64(~uint64_t{0}));
  for (const Run &R : Runs)
    addStreamingCopy(R, *Forbidden[R.Alignment]);
  Analyses.invalidate(Entry, PreservedAnalyses::none());
}

} // namespace kcc::detail
