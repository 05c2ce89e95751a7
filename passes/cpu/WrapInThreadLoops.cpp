#include "passes/cpu/Barriers.h"
#include "passes/cpu/Exchanges.h"
#include "passes/cpu/InterleaveRows.h"
#include "passes/cpu/LoopHints.h"
#include "passes/cpu/RegionCopy.h"
#include "passes/cpu/SharedMemory.h"
#include "passes/cpu/ThreadArrays.h"
#include "passes/cpu/WarpTurns.h"
#include "passes/ir/Primitives.h"
#include "passes/support/Functions.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace kcc::detail {
namespace {

/// A loop from 0 to a bound of at least 1.
struct CountedLoop {
  PHINode *Index;

  CountedLoop(IRBuilder<> &B, const Twine &Name) {
    BasicBlock *Before = B.GetInsertBlock();
    B.SetInsertPoint(
        B.CreateBr(BasicBlock::Create(B.getContext(), Name, Before->getParent()))->getSuccessor(0));
    Index = B.CreatePHI(B.getInt32Ty(), 2);
    Index->addIncoming(B.getInt32(0), Before);
  }

  BranchInst *close(IRBuilder<> &B, Value *Bound) const {
    Value *Next = B.CreateAdd(Index, B.getInt32(1), "", /*HasNUW=*/true, /*HasNSW=*/true);
    Index->addIncoming(Next, B.GetInsertBlock());
    BasicBlock *After = BasicBlock::Create(B.getContext(), "", Index->getFunction());
    BranchInst *Latch = B.CreateCondBr(B.CreateICmpULT(Next, Bound), Index->getParent(), After);
    B.SetInsertPoint(After);
    return Latch;
  }
};

/// These are facts about one thread and one call. Once barriers are loops, they would let an access
/// move past another thread's, or past the same thread's in another copy of the region.
void forgetAliasScopes(Function &Thread) {
  for (Instruction &I : make_early_inc_range(instructions(Thread)))
    if (isa<NoAliasScopeDeclInst>(I)) {
      I.eraseFromParent();
    } else {
      I.setMetadata(LLVMContext::MD_alias_scope, nullptr);
      I.setMetadata(LLVMContext::MD_noalias, nullptr);
    }
}

BasicBlock &regionAfter(CallInst &Wait) { return *Wait.getParent()->getSingleSuccessor(); }

/// The threads that all finish a region before any starts the next: the block, or one warp.
struct Team {
  Value *Threads = nullptr;
  Value *Running = nullptr; ///< A byte for each thread; null if they all return together.
  BasicBlock *Done = nullptr;
  SmallVector<BasicBlock *> AfterWait = {};
  /// The same where no thread can be missing. Null if that saves nothing.
  SmallVector<BasicBlock *> AfterWaitOfAll = {};

  /// Null for the block. For a warp, its row and its first thread there.
  Value *Row = nullptr, *WarpStart = nullptr;
  /// For a warp, the region with which it starts, and the code before the first warp.
  BasicBlock *FirstRegion = nullptr, *BeforeAll = nullptr;
};

class BlockBuilder {
public:
  BlockBuilder(Function &Thread, const Cuts &Regions)
      : Thread(Thread), Regions(Regions), B(Thread.getContext()) {}

  uint64_t build(std::array<uint32_t, 3> FixedBlock) {
    BasicBlock &Entry = Thread.getEntryBlock();
    BasicBlock *Start = Entry.getSingleSuccessor();
    HasAtomics = any_of(calleesOf(Thread), [](const Function *F) {
      return any_of(instructions(*F), IsaPred<AtomicRMWInst, AtomicCmpXchgInst>);
    });
    HasPrivateVariables = Entry.size() - 1 > Regions.PerThread.size() + Regions.Uniform.size();
    Entry.getTerminator()->eraseFromParent();
    B.SetInsertPoint(&Entry);
    if (DISubprogram *Scope = Thread.getSubprogram())
      B.SetCurrentDebugLocation(DILocation::get(B.getContext(), 0, 0, Scope));
    Reached = B.CreateAlloca(B.getInt32Ty(), nullptr, "reached");
    if (Regions.Warps == WarpOrder::OneByOne)
      ReachedByWarps = B.CreateAlloca(B.getInt32Ty(), nullptr, "reached.by.warps");
    measureBlock(FixedBlock);
    ThreadArrays Storage(B, Regions, *Block.Threads, keepsMemoryOnStack(FixedBlock));
    Arrays = &Storage;
    Block.Running = Regions.ThreadsMayLeave ? Storage.addOnes() : nullptr;
    Parts = takesTurns() ? Storage.addBytes() : nullptr;

    if (Regions.Places)
      callPrimitive(B, Primitive::CpuWatchBlock, Regions.Places);
    BasicBlock *First = newBlock("region");
    B.CreateBr(First);
    B.SetInsertPoint(Block.Done = newBlock("done"));
    tellChecker(abi::wait_kind::ballot); // It orders nothing, but ends the block after a finding.
    B.CreateRetVoid();
    for (const CallInst *Wait : Regions.Waits)
      addEntries(Block, isWaitOfBlock(*Wait) || Regions.Warps != WarpOrder::OneByOne,
                 isWaitOfBlock(*Wait) || !takesTurns());
    if (takesTurns())
      addChoiceOfTurn(Entry);
    B.SetInsertPoint(First);
    if (runsByWarps(*Start))
      addLoopOverWarps(*Start, Takers::All);
    else
      addLoops(Block, *Start, Takers::All);
    for (const size_t Wait : seq(Regions.Waits.size()))
      if (Block.AfterWait[Wait])
        addRegionAfter(Block, Wait);
    EliminateUnreachableBlocks(Thread);
    for (AllocaInst *Variable : Regions.PerThread)
      Variable->eraseFromParent();
    return Storage.storageBytes();
  }

private:
  /// Which threads run a region.
  enum class Takers { All, Running, Chosen };

  bool takesTurns() const { return Regions.Warps == WarpOrder::InTurns; }

  BasicBlock *newBlock(const Twine &Name) {
    return BasicBlock::Create(B.getContext(), Name, &Thread);
  }

  void addEntries(Team &Who, bool IsNeeded, bool HasShortCut) {
    Who.AfterWait.push_back(IsNeeded ? newBlock("region") : nullptr);
    Who.AfterWaitOfAll.push_back(IsNeeded && HasShortCut && Who.Running ? newBlock("all")
                                                                        : nullptr);
  }

  void tellChecker(abi::wait_kind Kind) {
    if (Regions.Places)
      callPrimitive(B, Primitive::CpuWatchWait, B.getInt32(to_underlying(Kind)));
  }

  void measureBlock(std::array<uint32_t, 3> FixedBlock) {
    for (const unsigned Axis : {0, 1, 2}) {
      Extent[Axis] = B.getInt32(FixedBlock[Axis]);
      if (FixedBlock[Axis] == 0)
        Extent[Axis] = callPrimitive(B, Primitive::BlockDim, B.getInt32(Axis));
    }
    Rows = B.CreateNUWMul(Extent[1], Extent[2]);
    Block.Threads = B.CreateZExt(B.CreateNUWMul(Rows, Extent[0]), B.getInt64Ty());
  }

  void addChoiceOfTurn(BasicBlock &Entry) {
    B.SetInsertPoint(Entry.getTerminator());
    Turn = B.CreateAlloca(B.getInt32Ty(), nullptr, "turn");
    B.CreateStore(B.getInt32(turns::Done), Turn);
    B.SetInsertPoint(ChoiceOfTurn = newBlock("turn"));
    Value *Next = callPrimitive(B, Primitive::CpuNextTurn,
                                {Block.Running, Parts, Block.Threads, tableOfWaits(Regions.Waits),
                                 B.CreateLoad(B.getInt32Ty(), Turn)});
    B.CreateStore(Next, Turn);
    SwitchInst *Dispatch = B.CreateSwitch(B.CreateAnd(Next, turns::NumberBits), Block.Done);
    for (const auto &[Number, Region] : enumerate(Block.AfterWait))
      Dispatch->addCase(B.getInt32(Number), Region);
  }

  /// The waits that a thread may reach from \p Start, up to the first that is the block's.
  SmallSetVector<size_t, 8> waitsAhead(BasicBlock &Start) const {
    SmallSetVector<size_t, 8> Found;
    const auto Follow = [&](BasicBlock &From) {
      for (const BasicBlock *Part : regionFrom(From, Regions))
        if (const std::optional<size_t> Wait = waitThatEnds(*Part, Regions))
          Found.insert(*Wait);
    };
    Follow(Start);
    for (size_t Next = 0; Next < Found.size(); ++Next)
      if (CallInst &Wait = *Regions.Waits[Found[Next]]; !isWaitOfBlock(Wait))
        Follow(regionAfter(Wait));
    return Found;
  }

  bool runsByWarps(BasicBlock &Start) const {
    return Regions.Warps == WarpOrder::OneByOne && !all_of(waitsAhead(Start), [&](size_t Wait) {
             return isWaitOfBlock(*Regions.Waits[Wait]);
           });
  }

  /// Each warp runs from \p Start to the next wait of the block, before the next warp begins.
  void addLoopOverWarps(BasicBlock &Start, Takers Who) {
    B.CreateStore(B.getInt32(Regions.Waits.size()), ReachedByWarps);
    Team Warp{.Threads = B.getInt64(WarpSize),
              .Done = newBlock("next.warp"),
              .FirstRegion = &Start,
              .BeforeAll = B.GetInsertBlock()};
    const CountedLoop Warps(B, "warps");
    Value *First = B.CreateNUWMul(Warps.Index, B.getInt32(WarpSize));
    Value *InRow = B.CreateUDiv(Extent[0], B.getInt32(WarpSize));
    Warp.Row = B.CreateUDiv(Warps.Index, InRow);
    Warp.WarpStart = B.CreateNUWMul(B.CreateURem(Warps.Index, InRow), B.getInt32(WarpSize));
    Warp.Running = Block.Running ? B.CreateInBoundsPtrAdd(Block.Running, First) : nullptr;
    const SmallSetVector<size_t, 8> Ahead = waitsAhead(Start);
    for (const auto &[Number, Wait] : enumerate(Regions.Waits))
      addEntries(Warp, Ahead.contains(Number), !isWaitOfBlock(*Wait));
    if (Who == Takers::Running)
      addPartialLoops(Warp, Start);
    addLoops(Warp, Start, Takers::All);
    for (const size_t Wait : Ahead)
      if (!isWaitOfBlock(*Regions.Waits[Wait]))
        addRegionAfter(Warp, Wait);

    B.SetInsertPoint(Warp.Done);
    keepAsItIs(*Warps.close(B, B.CreateNUWMul(InRow, Rows)));
    SwitchInst *Dispatch = B.CreateSwitch(B.CreateLoad(B.getInt32Ty(), ReachedByWarps), Block.Done);
    for (const size_t Wait : Ahead)
      if (isWaitOfBlock(*Regions.Waits[Wait])) {
        Dispatch->addCase(B.getInt32(Wait), Block.AfterWait[Wait]);
        B.SetInsertPoint(Warp.AfterWait[Wait]);
        B.CreateStore(B.getInt32(Wait), ReachedByWarps);
        B.CreateBr(Warp.Done);
      }
  }

  void addRegionAfter(const Team &Who, size_t Number) {
    CallInst &Wait = *Regions.Waits[Number];
    BasicBlock &Start = regionAfter(Wait);
    const auto Exchange = [&](Value *Present) {
      tellChecker(kindOf(Wait));
      performWait(B, Wait, Present ? *Present : *ConstantPointerNull::get(B.getPtrTy()),
                  *Who.Threads, [&](Value *Variable) { return Arrays->of(Variable); });
    };
    B.SetInsertPoint(Who.AfterWait[Number]);
    if (takesTurns() && !isWaitOfBlock(Wait)) {
      BasicBlock *Exchanges = newBlock("exchange"), *GoesOn = newBlock("");
      Value *Before = B.CreateAnd(B.CreateLoad(B.getInt32Ty(), Turn), turns::HasExchanged);
      B.CreateCondBr(B.CreateIsNull(Before), Exchanges, GoesOn);
      B.SetInsertPoint(Exchanges);
      Exchange(Parts);
      B.SetInsertPoint(B.CreateBr(GoesOn)->getSuccessor(0));
      return addLoops(Who, Start, Takers::Chosen);
    }
    Exchange(Who.Running);
    const bool IsByWarps = !Who.WarpStart && runsByWarps(Start);
    if (Who.Running) {
      if (!IsByWarps)
        addPartialLoops(Who, Start);
      BasicBlock *Whole = B.CreateBr(newBlock("whole"))->getSuccessor(0);
      B.SetInsertPoint(Who.AfterWaitOfAll[Number]);
      Exchange(nullptr);
      B.SetInsertPoint(B.CreateBr(Whole)->getSuccessor(0));
    }
    if (IsByWarps)
      addLoopOverWarps(Start, Who.Running ? Takers::Running : Takers::All);
    else
      addLoops(Who, Start, Takers::All);
  }

  /// Usually only a grid's last block loses threads, and the others need not test each one. The
  /// builder goes on where none is missing.
  void addPartialLoops(const Team &Who, BasicBlock &Start) {
    BasicBlock *Whole = newBlock(""), *Partial = newBlock("partial");
    B.CreateCondBr(callPrimitive(B, Primitive::CpuAllRunning, {Who.Running, Who.Threads}), Whole,
                   Partial);
    B.SetInsertPoint(Partial);
    addLoops(Who, Start, Takers::Running);
    B.SetInsertPoint(Whole);
  }

  Value *widthFor(const Team &Who, Takers Which) {
    Value *Width = Who.WarpStart ? B.getInt32(WarpSize) : Extent[0];
    if (Which == Takers::All)
      return Width;
    Value *End = callPrimitive(B, Primitive::CpuRunningEnd,
                               {Which == Takers::Chosen ? Parts : Who.Running, Who.Threads});
    if (Which == Takers::Chosen) // Whole warps are whole gangs.
      End = B.CreateAnd(B.CreateAdd(End, B.getInt32(WarpSize - 1)), ~(WarpSize - 1));
    return B.CreateBinaryIntrinsic(Intrinsic::umin, Width, End);
  }

  void addLoops(const Team &Who, BasicBlock &Start, Takers Which) {
    B.CreateStore(B.getInt32(Regions.Waits.size()), Reached);
    Value *Width = widthFor(Who, Which);
    BasicBlock *Before = &Start == Who.FirstRegion ? Who.BeforeAll : B.GetInsertBlock();
    std::optional<CountedLoop> OverRows;
    Value *Row = Who.WarpStart ? Who.Row : OverRows.emplace(B, "rows").Index;
    const CountedLoop X(B, "threads");
    Value *Index[] = {Who.WarpStart ? B.CreateNUWAdd(Who.WarpStart, X.Index) : X.Index,
                      B.CreateURem(Row, Extent[1]), B.CreateUDiv(Row, Extent[1])};
    callPrimitive(B, Primitive::CpuEnterThread, Index);
    Value *Linear =
        B.CreateZExt(B.CreateNUWAdd(B.CreateNUWMul(Row, Extent[0]), Index[0]), B.getInt64Ty());
    ValueToValueMapTy Copy;
    Arrays->pickElements(Linear, Who.WarpStart ? B.CreateZExt(X.Index, B.getInt64Ty()) : Linear,
                         Copy);
    Value *IsRunning = Block.Running ? B.CreateInBoundsPtrAdd(Block.Running, Linear) : nullptr;

    BasicBlock *NextThread = newBlock("next");
    RegionCopy Region(Start, Regions, Copy, *NextThread);
    const bool StayTogether = Who.Running && Which == Takers::All && keepsTogether(Who, Region);
    // Other warps may still go on to a wait.
    noteEnds(Region, StayTogether && !Who.WarpStart ? nullptr : IsRunning);
    Value *Takes = nullptr;
    if (Which == Takers::Running)
      Takes = B.CreateIsNotNull(B.CreateLoad(B.getInt8Ty(), IsRunning));
    else if (Which == Takers::Chosen)
      Takes = B.CreateICmpEQ(B.CreateLoad(B.getInt8Ty(), B.CreateInBoundsPtrAdd(Parts, Linear)),
                             B.getInt8(turns::GoesOn));
    B.Insert(Takes ? BranchInst::Create(Region.Body.front(), NextThread, Takes)
                   : BranchInst::Create(Region.Body.front()));
    // The first thread saves the next values before the second has read these.
    for (Instruction &I : make_early_inc_range(*Region.Body.front()))
      if (isa<LoadInst>(I) && is_contained(Regions.Uniform, I.getOperand(0)))
        I.moveBefore(Before->getTerminator()->getIterator());
    Region.useIndices(Index, Who.WarpStart);
    Region.Body.push_back(X.Index->getParent());

    B.SetInsertPoint(NextThread);
    BranchInst *Latch = X.close(B, Width);
    if (Which == Takers::Running)
      keepAsItIs(*Latch);
    else if (Region.hasManyAccesses())
      annotate(*Latch, "llvm.loop.vectorize.enable", ConstantAsMetadata::get(B.getFalse()));
    else if (!HasPrivateVariables) // Threads take turns with those.
      Region.markParallel(*Latch);
    if (OverRows)
      closeRows(*OverRows);
    goOn(Who, Region, Which, StayTogether);
  }

  void closeRows(const CountedLoop &OverRows) {
    BranchInst *NextRow = OverRows.close(B, Rows);
    if (!HasPrivateVariables && !HasAtomics && !Regions.Places && isa<Constant>(Rows) &&
        Rows != B.getInt32(1)) {
      annotate(*NextRow, RowsHint);
      keepAsItIs(*NextRow);
    }
  }

  void goOn(const Team &Who, const RegionCopy &Region, Takers Which, bool StayTogether) {
    // Warps that met at one wait, and that have only one to go to, can keep their turn.
    if (Which == Takers::Chosen && Region.Returns.empty() && Region.Waits.size() == 1 &&
        !Who.AfterWaitOfAll[Region.Waits[0].first]) {
      Value *Parted = B.CreateAnd(B.CreateLoad(B.getInt32Ty(), Turn),
                                  turns::HasExchanged | turns::OthersFollow);
      B.CreateCondBr(B.CreateIsNull(Parted), Who.AfterWait[Region.Waits[0].first], ChoiceOfTurn);
      return;
    }
    if (ChoiceOfTurn && !StayTogether) {
      B.CreateBr(ChoiceOfTurn);
      return;
    }
    SwitchInst *Dispatch = B.CreateSwitch(B.CreateLoad(B.getInt32Ty(), Reached), Who.Done);
    for (const size_t Wait : make_first_range(Region.Waits))
      Dispatch->addCase(B.getInt32(Wait), StayTogether && Who.AfterWaitOfAll[Wait]
                                              ? Who.AfterWaitOfAll[Wait]
                                              : Who.AfterWait[Wait]);
  }

  /// Whether threads that all start a region also end it at one place.
  bool keepsTogether(const Team &Who, const RegionCopy &Region) const {
    if (!Region.Returns.empty())
      return Region.Waits.empty();
    return !takesTurns() || (Region.Waits.size() == 1 && Who.AfterWaitOfAll[Region.Waits[0].first]);
  }

  /// Without \p IsRunning, one variable speaks for all threads.
  void noteEnds(const RegionCopy &Region, Value *IsRunning) const {
    for (const auto &[Wait, Last] : Region.Waits) {
      IRBuilder<> End(Last);
      if (takesTurns() && IsRunning)
        End.CreateStore(End.getInt8(Wait + 1), IsRunning);
      else
        End.CreateStore(End.getInt32(Wait), Reached);
    }
    for (Instruction *Last : IsRunning ? ArrayRef(Region.Returns) : ArrayRef<Instruction *>())
      IRBuilder<>(Last).CreateStore(ConstantInt::get(Type::getInt8Ty(Last->getContext()), 0),
                                    IsRunning);
  }

  Function &Thread;
  const Cuts &Regions;
  IRBuilder<> B;
  bool HasPrivateVariables = false;
  bool HasAtomics = false; ///< They may become several plain steps, which must stay together.
  Value *Extent[3] = {}, *Rows = nullptr;
  Team Block;
  const ThreadArrays *Arrays = nullptr;
  /// The wait at which a team's threads stopped; past the last if none did.
  Value *Reached = nullptr;
  /// The same for all the warps, where they run one by one.
  Value *ReachedByWarps = nullptr;
  /// Null unless the warps take turns. See WarpTurns.h.
  Value *Parts = nullptr, *Turn = nullptr;
  BasicBlock *ChoiceOfTurn = nullptr;
};

} // namespace

uint64_t wrapInThreadLoops(Function &Thread, const Cuts &Regions,
                           std::array<uint32_t, 3> FixedBlock) {
  if (!Regions.Waits.empty())
    forgetAliasScopes(Thread);
  return BlockBuilder(Thread, Regions).build(FixedBlock);
}

} // namespace kcc::detail
