#include "passes/cpu/Barriers.h"
#include "passes/cpu/Exchanges.h"
#include "passes/cpu/InterleaveRows.h"
#include "passes/cpu/LoopHints.h"
#include "passes/cpu/SharedMemory.h"
#include "passes/cpu/WarpTurns.h"
#include "passes/ir/Primitives.h"
#include "passes/support/Functions.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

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

/// The time of LLVM's vectoriser grows with the square of their number.
bool hasManyAccesses(ArrayRef<BasicBlock *> Body) {
  constexpr ptrdiff_t Many = 400;
  ptrdiff_t Count = 0;
  for (const BasicBlock *Block : Body)
    Count += count_if(*Block, IsaPred<LoadInst, StoreInst>);
  return Count > Many;
}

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
    measureBlock(FixedBlock);
    const uint64_t StorageBytes =
        placePerThreadVariables(keepsMemoryOnStack(FixedBlock) ? 32 * 1024 : 0);

    if (Regions.Places)
      callPrimitive(B, Primitive::CpuWatchBlock, Regions.Places);
    BasicBlock *First = newBlock("region");
    B.CreateBr(First);
    B.SetInsertPoint(Done = newBlock("done"));
    tellChecker(abi::wait_kind::ballot); // It orders nothing, but ends the block after a finding.
    B.CreateRetVoid();
    for (size_t I = 0; I < Regions.Waits.size(); ++I)
      AfterWait.push_back(newBlock("region"));
    for (const CallInst *Wait : Regions.Waits) {
      const bool HasShortCut = Running && (!Regions.TakesTurns || isWaitOfBlock(*Wait));
      AfterWaitOfAll.push_back(HasShortCut ? newBlock("all") : nullptr);
    }
    if (Regions.TakesTurns)
      addChoiceOfTurn(Entry);
    B.SetInsertPoint(First);
    addLoops(*Start, Takers::All);
    for (const auto &[Wait, Block, OfAll] : zip_equal(Regions.Waits, AfterWait, AfterWaitOfAll)) {
      B.SetInsertPoint(Block);
      addRegionAfter(*Wait, OfAll);
    }
    EliminateUnreachableBlocks(Thread);
    for (AllocaInst *Variable : Regions.PerThread)
      Variable->eraseFromParent();
    return StorageBytes;
  }

private:
  /// Which threads run a region.
  enum class Takers { All, Running, Chosen };

  /// The branches by which a thread leaves a region, with the numbers of the waits.
  struct Ends {
    SmallVector<std::pair<size_t, Instruction *>> Waits;
    SmallVector<Instruction *> Returns;
  };

  struct ThreadArray {
    Value *Base;
    Type *Element;
  };

  BasicBlock *newBlock(const Twine &Name) {
    return BasicBlock::Create(B.getContext(), Name, &Thread);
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
    Threads = B.CreateZExt(B.CreateNUWMul(Rows, Extent[0]), B.getInt64Ty());
  }

  /// One array for each variable, so that neighbouring threads have neighbouring elements.
  uint64_t placePerThreadVariables(uint64_t RoomOnStack) {
    constexpr int64_t Granule = 128; // See abi::cpu_block::thread_storage.
    Value *Capacity = B.CreateAnd(B.CreateAdd(Threads, B.getInt64(Granule - 1)), -Granule);
    uint64_t Bytes = 0;
    const auto Place = [&](Type *Element) {
      const uint64_t Size = Thread.getDataLayout().getTypeAllocSize(Element);
      // On the stack, LLVM can tell the array from all other memory.
      if (const auto *Fixed = dyn_cast<ConstantInt>(Capacity);
          Fixed && Fixed->getZExtValue() * Size < RoomOnStack) {
        RoomOnStack -= Fixed->getZExtValue() * Size;
        return ThreadArray{addBlockVariable(Thread, Fixed->getZExtValue() * Size, Align(Granule)),
                           Element};
      }
      Value *Storage = callPrimitive(B, Primitive::CpuThreadStorage);
      Value *Base = B.CreateInBoundsPtrAdd(Storage, B.CreateMul(Capacity, B.getInt64(Bytes)));
      Bytes += Size;
      return ThreadArray{Base, Element};
    };
    for (AllocaInst *Variable : Regions.PerThread) {
      const uint64_t Size =
          Variable->getAllocationSize(Thread.getDataLayout()).value_or(TypeSize::getZero());
      Arrays[Variable] = Place(ArrayType::get(B.getInt8Ty(), alignTo(Size, Variable->getAlign())));
      for (User *U : make_early_inc_range(Variable->users()))
        if (isa<LifetimeIntrinsic>(U))
          cast<Instruction>(U)->eraseFromParent();
    }
    if (Regions.ThreadsMayLeave) {
      Running = Place(B.getInt8Ty()).Base;
      B.CreateMemSet(Running, B.getInt8(0), Capacity, Align(Granule));
      B.CreateMemSet(Running, B.getInt8(1), Threads, Align(Granule));
    }
    if (Regions.TakesTurns)
      Parts = Place(B.getInt8Ty()).Base;
    return Bytes;
  }

  void addChoiceOfTurn(BasicBlock &Entry) {
    B.SetInsertPoint(Entry.getTerminator());
    Turn = B.CreateAlloca(B.getInt32Ty(), nullptr, "turn");
    B.CreateStore(B.getInt32(turns::Done), Turn);
    B.SetInsertPoint(ChoiceOfTurn = newBlock("turn"));
    Value *Next = callPrimitive(
        B, Primitive::CpuNextTurn,
        {Running, Parts, Threads, tableOfWaits(Regions.Waits), B.CreateLoad(B.getInt32Ty(), Turn)});
    B.CreateStore(Next, Turn);
    SwitchInst *Dispatch = B.CreateSwitch(B.CreateAnd(Next, turns::NumberBits), Done);
    for (const auto &[Number, Region] : enumerate(AfterWait))
      Dispatch->addCase(B.getInt32(Number), Region);
  }

  std::optional<size_t> waitThatEnds(const BasicBlock &Block) const {
    const auto *Found = find(Regions.Waits, Block.getTerminator()->getPrevNode());
    return Found == Regions.Waits.end() ? std::nullopt
                                        : std::optional(Found - Regions.Waits.begin());
  }

  void addRegionAfter(CallInst &Wait, BasicBlock *OfAll) {
    BasicBlock &Start = *Wait.getParent()->getSingleSuccessor();
    const auto Exchange = [&](Value *Present) {
      tellChecker(kindOf(Wait));
      performWait(B, Wait, Present ? *Present : *ConstantPointerNull::get(B.getPtrTy()), *Threads,
                  [&](Value *Variable) { return Arrays[cast<AllocaInst>(Variable)].Base; });
    };
    if (Regions.TakesTurns && !isWaitOfBlock(Wait)) {
      BasicBlock *Exchanges = newBlock("exchange"), *GoesOn = newBlock("");
      Value *Before = B.CreateAnd(B.CreateLoad(B.getInt32Ty(), Turn), turns::HasExchanged);
      B.CreateCondBr(B.CreateIsNull(Before), Exchanges, GoesOn);
      B.SetInsertPoint(Exchanges);
      Exchange(Parts);
      B.SetInsertPoint(B.CreateBr(GoesOn)->getSuccessor(0));
      return addLoops(Start, Takers::Chosen);
    }
    Exchange(Running);
    if (Running) {
      // Usually only a grid's last block loses threads, and the others need not test each one.
      BasicBlock *Whole = newBlock("whole"), *Partial = newBlock("partial");
      B.CreateCondBr(callPrimitive(B, Primitive::CpuAllRunning, {Running, Threads}), Whole,
                     Partial);
      B.SetInsertPoint(Partial);
      addLoops(Start, Takers::Running);
      B.SetInsertPoint(OfAll);
      Exchange(nullptr);
      B.SetInsertPoint(B.CreateBr(Whole)->getSuccessor(0));
    }
    addLoops(Start, Takers::All);
  }

  void addLoops(BasicBlock &Start, Takers Who) {
    B.CreateStore(B.getInt32(Regions.Waits.size()), Reached);
    Value *Width = Extent[0];
    if (Who == Takers::Running)
      Width = B.CreateBinaryIntrinsic(
          Intrinsic::umin, Width, callPrimitive(B, Primitive::CpuRunningEnd, {Running, Threads}));
    if (Who == Takers::Chosen) { // Whole warps are whole gangs.
      Value *End = callPrimitive(B, Primitive::CpuRunningEnd, {Parts, Threads});
      Width = B.CreateBinaryIntrinsic(Intrinsic::umin, Width,
                                      B.CreateAnd(B.CreateAdd(End, B.getInt32(31)), ~31U));
    }
    BasicBlock *Before = B.GetInsertBlock();
    const CountedLoop Row(B, "rows"), X(B, "threads");
    Value *Index[] = {X.Index, B.CreateURem(Row.Index, Extent[1]),
                      B.CreateUDiv(Row.Index, Extent[1])};
    callPrimitive(B, Primitive::CpuEnterThread, Index);
    Value *Linear =
        B.CreateZExt(B.CreateNUWAdd(B.CreateNUWMul(Row.Index, Extent[0]), X.Index), B.getInt64Ty());
    ValueToValueMapTy Copy;
    for (AllocaInst *Variable : Regions.PerThread)
      Copy[Variable] = B.CreateInBoundsGEP(Arrays[Variable].Element, Arrays[Variable].Base, Linear);
    Value *IsRunning = Running ? B.CreateInBoundsPtrAdd(Running, Linear) : nullptr;

    BasicBlock *NextThread = newBlock("next");
    Ends Found;
    SmallVector<BasicBlock *> Body = copyRegion(Start, Copy, *NextThread, Found);
    const bool StayTogether = Running && Who == Takers::All && keepsTogether(Found);
    noteEnds(Found, StayTogether ? nullptr : IsRunning);
    Value *Takes = nullptr;
    if (Who == Takers::Running)
      Takes = B.CreateIsNotNull(B.CreateLoad(B.getInt8Ty(), IsRunning));
    else if (Who == Takers::Chosen)
      Takes = B.CreateICmpEQ(B.CreateLoad(B.getInt8Ty(), B.CreateInBoundsPtrAdd(Parts, Linear)),
                             B.getInt8(turns::GoesOn));
    B.Insert(Takes ? BranchInst::Create(Body.front(), NextThread, Takes)
                   : BranchInst::Create(Body.front()));
    dropUnchangedSaves(Body, Copy);
    // The first thread saves the next values before the second has read these.
    for (Instruction &I : make_early_inc_range(*Body.front()))
      if (isa<LoadInst>(I) && is_contained(Regions.Uniform, I.getOperand(0)))
        I.moveBefore(Before->getTerminator()->getIterator());
    useLoopIndices(Body, Index);
    Body.push_back(X.Index->getParent());

    B.SetInsertPoint(NextThread);
    BranchInst *Latch = X.close(B, Width);
    if (Who == Takers::Running)
      keepAsItIs(*Latch);
    else if (hasManyAccesses(Body))
      annotate(*Latch, "llvm.loop.vectorize.enable", ConstantAsMetadata::get(B.getFalse()));
    else
      markParallel(Body, *Latch);
    BranchInst *NextRow = Row.close(B, Rows);
    if (!HasPrivateVariables && !HasAtomics && !Regions.Places && isa<Constant>(Rows) &&
        Rows != B.getInt32(1)) {
      annotate(*NextRow, RowsHint);
      keepAsItIs(*NextRow);
    }
    // Warps that met at one wait, and that have only one to go to, can keep their turn.
    if (Who == Takers::Chosen && Found.Returns.empty() && Found.Waits.size() == 1 &&
        !AfterWaitOfAll[Found.Waits[0].first]) {
      Value *Parted = B.CreateAnd(B.CreateLoad(B.getInt32Ty(), Turn),
                                  turns::HasExchanged | turns::OthersFollow);
      B.CreateCondBr(B.CreateIsNull(Parted), AfterWait[Found.Waits[0].first], ChoiceOfTurn);
      return;
    }
    if (ChoiceOfTurn && !StayTogether) {
      B.CreateBr(ChoiceOfTurn);
      return;
    }
    SwitchInst *Dispatch = B.CreateSwitch(B.CreateLoad(B.getInt32Ty(), Reached), Done);
    for (const size_t Wait : make_first_range(Found.Waits))
      Dispatch->addCase(B.getInt32(Wait), (StayTogether ? AfterWaitOfAll : AfterWait)[Wait]);
  }

  /// Whether threads that all start a region also end it at one place.
  bool keepsTogether(const Ends &Found) const {
    if (!Found.Returns.empty())
      return Found.Waits.empty();
    return !Regions.TakesTurns || (Found.Waits.size() == 1 && AfterWaitOfAll[Found.Waits[0].first]);
  }

  /// Without \p IsRunning, one variable speaks for all threads.
  void noteEnds(const Ends &Found, Value *IsRunning) const {
    for (const auto &[Wait, Last] : Found.Waits) {
      IRBuilder<> End(Last);
      if (Regions.TakesTurns && IsRunning)
        End.CreateStore(End.getInt8(Wait + 1), IsRunning);
      else
        End.CreateStore(End.getInt32(Wait), Reached);
    }
    for (Instruction *Last : IsRunning ? ArrayRef(Found.Returns) : ArrayRef<Instruction *>())
      IRBuilder<>(Last).CreateStore(ConstantInt::get(Type::getInt8Ty(Last->getContext()), 0),
                                    IsRunning);
  }

  /// Copies what a thread runs from \p Start up to its next wait or its return.
  SmallVector<BasicBlock *> copyRegion(BasicBlock &Start, ValueToValueMapTy &Copy,
                                       BasicBlock &NextThread, Ends &Found) {
    SetVector<BasicBlock *> Originals;
    Originals.insert(&Start);
    SmallVector<BasicBlock *> Body;
    for (size_t Next = 0; Next < Originals.size(); ++Next) {
      BasicBlock *Original = Originals[Next];
      BasicBlock *Block = Body.emplace_back(CloneBasicBlock(Original, Copy, "", &Thread));
      Copy[Original] = Block;
      const std::optional<size_t> Wait = waitThatEnds(*Original);
      if (!Wait && !isa<ReturnInst>(Block->getTerminator())) {
        Originals.insert_range(successors(Original));
        continue;
      }
      Block->getTerminator()->eraseFromParent();
      if (Wait)
        Block->back().eraseFromParent();
      Instruction *Last = BranchInst::Create(&NextThread, Block);
      if (Wait)
        Found.Waits.emplace_back(*Wait, Last);
      else
        Found.Returns.push_back(Last);
    }
    for (BasicBlock *Block : Body)
      for (PHINode &Merge : Block->phis())
        Merge.removeIncomingValueIf(
            [&](unsigned I) { return !Originals.contains(Merge.getIncomingBlock(I)); });
    remapInstructionsInBlocks(Body, Copy);
    for (BasicBlock *Block : Body)
      if (Block->getSinglePredecessor())
        FoldSingleEntryPHINodes(Block);
    return Body;
  }

  /// Many values only pass through a region.
  void dropUnchangedSaves(ArrayRef<BasicBlock *> Body, ValueToValueMapTy &Copy) const {
    SmallPtrSet<Value *, 16> Slots;
    for (AllocaInst *Variable : Regions.Saved)
      Slots.insert(Copy[Variable]);
    for (BasicBlock *Block : Body)
      for (Instruction &I : make_early_inc_range(*Block))
        if (auto *Save = dyn_cast<StoreInst>(&I); Save && Slots.contains(Save->getPointerOperand()))
          if (getLoadStorePointerOperand(Save->getValueOperand()) == Save->getPointerOperand())
            Save->eraseFromParent();
  }

  static void useLoopIndices(ArrayRef<BasicBlock *> Body, ArrayRef<Value *> Index) {
    for (BasicBlock *Block : Body)
      for (Instruction &I : make_early_inc_range(*Block))
        if (primitiveOf(I) == Primitive::ThreadIdx && isa<ConstantInt>(I.getOperand(0))) {
          I.replaceAllUsesWith(Index[cast<ConstantInt>(I.getOperand(0))->getZExtValue()]);
          I.eraseFromParent();
        }
  }

  /// Between barriers, threads may not depend on one another's plain accesses. They do take turns
  /// with the function's own variables, so with any of those left nothing is promised.
  void markParallel(ArrayRef<BasicBlock *> Body, BranchInst &Latch) const {
    if (HasPrivateVariables)
      return;
    MDNode *Group = MDNode::getDistinct(Thread.getContext(), {});
    for (BasicBlock *Block : Body)
      for (Instruction &I : *Block)
        if (isa<LoadInst, StoreInst>(I) && !I.isAtomic() && !I.isVolatile())
          I.setMetadata(LLVMContext::MD_access_group, Group);
    annotate(Latch, "llvm.loop.parallel_accesses", Group);
  }

  Function &Thread;
  const Cuts &Regions;
  IRBuilder<> B;
  bool HasPrivateVariables = false;
  bool HasAtomics = false; ///< They may become several plain steps, which must stay together.
  Value *Extent[3] = {}, *Rows = nullptr, *Threads = nullptr;
  Value *Reached = nullptr; ///< The wait at which the threads stopped; past the last if none did.
  Value *Running = nullptr; ///< A byte for each thread; null if they all return together.
  /// Null unless the warps take turns. See WarpTurns.h.
  Value *Parts = nullptr, *Turn = nullptr;
  BasicBlock *ChoiceOfTurn = nullptr;
  DenseMap<AllocaInst *, ThreadArray> Arrays;
  SmallVector<BasicBlock *> AfterWait;
  /// The same where no thread can be missing. Null if that saves nothing.
  SmallVector<BasicBlock *> AfterWaitOfAll;
  BasicBlock *Done = nullptr;
};

} // namespace

uint64_t wrapInThreadLoops(Function &Thread, const Cuts &Regions,
                           std::array<uint32_t, 3> FixedBlock) {
  if (!Regions.Waits.empty())
    forgetAliasScopes(Thread);
  return BlockBuilder(Thread, Regions).build(FixedBlock);
}

} // namespace kcc::detail
