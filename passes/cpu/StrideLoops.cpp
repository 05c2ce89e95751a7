#include "passes/cpu/StrideLoops.h"

#include "passes/common/Uniformity.h"
#include "passes/ir/Divergence.h"
#include "passes/ir/Primitives.h"
#include "passes/support/Optimiser.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace kcc::detail {
namespace {

/// In a narrower block, a pass over the threads costs more than it saves.
constexpr uint32_t NarrowestBlock = 64;

struct StrideLoop {
  Loop *L;
  PHINode *Index;
  /// The index or an extension of it is this operand of the header's test.
  Use *Tested;
  /// With the thread's place along x, these add up to the first index.
  SmallVector<Value *, 2> Offsets = {};
};

bool isPlaceInRow(const Value &V) {
  return primitiveOf(V) == Primitive::ThreadIdx &&
         match(cast<CallInst>(V).getArgOperand(0), m_Zero());
}

/// A thread that held a lock at a barrier would never get to release it.
bool mayTakeLock(const Instruction &I) {
  const auto *Call = dyn_cast<CallInst>(&I);
  if (Call && !primitiveOf(I))
    return !Call->getCalledFunction() || mayAnswerEachThreadDifferently(*Call->getCalledFunction());
  return (I.isAtomic() || I.isVolatile()) && !I.use_empty();
}

class Finder {
public:
  explicit Finder(Function &Thread)
      : Flow(Thread), Varying(Flow, divergenceSeeds(Thread, Races::Tolerated)) {}

  /// Waits meet whatever their place, so one that only some threads reach could meet a new one.
  bool isPartialBarrier(const Instruction &I) const {
    return has(primitiveOf(I), trait::WaitsForBlock) && Varying.isGuarded(*I.getParent());
  }

  std::optional<StrideLoop> recognise(Loop &L) const {
    BasicBlock *Header = L.getHeader();
    const auto *Exit = dyn_cast<BranchInst>(Header->getTerminator());
    if (!L.isInnermost() || !L.isLoopSimplifyForm() || L.getExitingBlock() != Header || !Exit ||
        L.getLoopLatch() == Header || !isa<BranchInst>(L.getLoopLatch()->getTerminator()) ||
        Varying.isGuarded(*L.getLoopPreheader()) || !Flow.leadsToGoal(*Header) || !gains(L))
      return std::nullopt;
    // What such a test lets pass has no gaps.
    auto *Test = dyn_cast<ICmpInst>(Exit->getCondition());
    if (!Test || !Test->isRelational())
      return std::nullopt;
    for (const unsigned Side : {0, 1}) {
      Value *Index = nullptr, *Step = nullptr, *Bound = Test->getOperand(1 - Side);
      match(Test->getOperand(Side), m_ZExtOrSExtOrSelf(m_Value(Index)));
      auto *Phi = dyn_cast<PHINode>(Index);
      if (!Phi || Phi->getParent() != Header || Phi->getType()->getScalarSizeInBits() < 32 ||
          !Phi->getType()->isIntegerTy() ||
          !match(Phi->getIncomingValueForBlock(L.getLoopLatch()),
                 m_c_Add(m_Specific(Phi), m_Value(Step))) ||
          !isFixedIn(L, Step) || !isFixedIn(L, Bound) || isa<Constant>(Bound))
        continue;
      StrideLoop Found{&L, Phi, &Test->getOperandUse(Side)};
      if (splitStart(Phi->getIncomingValueForBlock(L.getLoopPreheader()), Found.Offsets))
        return Found;
    }
    return std::nullopt;
  }

private:
  bool isFixedIn(const Loop &L, Value *V) const {
    return L.isLoopInvariant(V) && !Varying.varies(*V);
  }

  /// Only arguments' memory is far enough away, and each value that a thread carries costs a load
  /// and a store in each round.
  static bool gains(const Loop &L) {
    constexpr size_t MostCarried = 5, MostInstructions = 120;
    size_t Size = 0;
    bool WalksArgument = false;
    for (const BasicBlock *Block : L.blocks())
      for (const Instruction &I : *Block) {
        const Value *Address = getLoadStorePointerOperand(&I);
        if (I.isAtomic() || I.isVolatile() ||
            (I.mayHaveSideEffects() && !I.isDroppable() && (!Address || Block == L.getHeader())))
          return false;
        WalksArgument |= Address && isa<LoadInst>(getUnderlyingObject(Address));
        ++Size;
      }
    return WalksArgument && Size <= MostInstructions &&
           range_size(L.getHeader()->phis()) <= MostCarried;
  }

  bool splitStart(Value *Start, SmallVectorImpl<Value *> &Offsets) const {
    Value *Left = nullptr, *Right = nullptr;
    if (match(Start, m_Trunc(m_Value(Left))))
      Start = Left;
    while (match(Start, m_AddLike(m_Value(Left), m_Value(Right)))) {
      if (Varying.varies(*Left))
        std::swap(Left, Right);
      if (Varying.varies(*Left))
        return false;
      Offsets.push_back(Left);
      Start = Right;
    }
    match(Start, m_ZExtOrSExtOrSelf(m_Value(Left)));
    return isPlaceInRow(*Left);
  }

  const GoalFlow Flow;
  const Divergence Varying;
};

void addRounds(const StrideLoop &Found, uint32_t FixedWidth) {
  const Loop &L = *Found.L;
  BasicBlock *Header = L.getHeader(), *Before = L.getLoopPreheader(), *Latch = L.getLoopLatch();
  Function &Thread = *Header->getParent();
  Type *Kind = Found.Index->getType();
  IRBuilder<> B(Before->getTerminator());
  Value *Start = ConstantInt::get(Kind, 0);
  for (Value *Offset : Found.Offsets)
    Start = B.CreateAdd(B.CreateTrunc(Offset, Kind), Start);
  Value *Width = FixedWidth != 0 ? cast<Value>(B.getInt32(FixedWidth))
                                 : callPrimitive(B, Primitive::BlockDim, B.getInt32(0));
  Value *Own = B.CreateZExt(callPrimitive(B, Primitive::ThreadIdx, B.getInt32(0)), Kind);

  ValueToValueMapTy Copy;
  SmallVector<BasicBlock *> Round;
  for (BasicBlock *Block : L.blocks())
    Copy[Block] = Round.emplace_back(CloneBasicBlock(Block, Copy, "", &Thread));
  remapInstructionsInBlocks(Round, Copy);
  auto *Top = cast<BasicBlock>(Copy[Header]), *Bottom = cast<BasicBlock>(Copy[Latch]);
  Before->getTerminator()->replaceSuccessorWith(Header, Top);

  B.SetInsertPoint(Top->begin());
  PHINode *First = B.CreatePHI(Kind, 2, "first");
  B.SetInsertPoint(Top->getFirstInsertionPt());
  Value *Last = B.CreateAdd(First, B.CreateZExt(B.CreateSub(Width, B.getInt32(1)), Kind));
  Value *IsWhole = B.CreateAnd({B.CreateICmpULE(First, Last), B.CreateICmpSLE(First, Last),
                                B.CreateICmpUGE(Width, B.getInt32(NarrowestBlock))});
  const auto &Test = *cast<ICmpInst>(Found.Tested->getUser());
  const bool StaysIfTrue = L.contains(Header->getTerminator()->getSuccessor(0));
  for (Value *End : {cast<Value>(First), Last}) {
    Value *Operands[] = {Test.getOperand(0), Test.getOperand(1)};
    const auto *Extension = dyn_cast<CastInst>(Found.Tested->get());
    Operands[Found.Tested->getOperandNo()] =
        Extension ? B.CreateCast(Extension->getOpcode(), End, Extension->getType()) : End;
    IsWhole = B.CreateAnd(
        IsWhole, B.CreateICmp(StaysIfTrue ? Test.getPredicate() : Test.getInversePredicate(),
                              Operands[0], Operands[1]));
  }
  BasicBlock *Body = Top->splitBasicBlock(B.GetInsertPoint());
  BasicBlock *Rest = BasicBlock::Create(B.getContext(), "rest", &Thread, Header);
  B.SetInsertPoint(Top->getTerminator());
  B.CreateCondBr(IsWhole, Body, Rest);
  Top->getTerminator()->eraseFromParent();
  ReplaceInstWithInst(Body->getTerminator(),
                      BranchInst::Create(Body->getTerminator()->getSuccessor(StaysIfTrue ? 0 : 1)));

  B.SetInsertPoint(Rest);
  for (PHINode &Carried : Header->phis()) {
    Carried.setIncomingValueForBlock(Before, &Carried == Found.Index ? B.CreateAdd(First, Own)
                                                                     : cast<Value>(Copy[&Carried]));
    Carried.replaceIncomingBlockWith(Before, Rest);
  }
  B.CreateBr(Header);

  auto *Index = cast<PHINode>(Copy[Found.Index]);
  const auto &Next = *cast<Instruction>(Found.Index->getIncomingValueForBlock(Latch));
  B.SetInsertPoint(Body->begin());
  Index->replaceAllUsesWith(B.CreateAdd(First, Own, "", /*HasNUW=*/true, /*HasNSW=*/true));
  Index->eraseFromParent();
  B.SetInsertPoint(Bottom->getTerminator());
  callPrimitive(B, Primitive::SyncBlock)->setConvergent();
  First->addIncoming(Start, Before);
  First->addIncoming(B.CreateAdd(First, Next.getOperand(Next.getOperand(0) == Found.Index ? 1 : 0)),
                     Bottom);
  Thread.setConvergent();
}

} // namespace

void putThreadsInsideStrideLoops(Function &Thread, std::array<uint32_t, 3> FixedBlock) {
  // A local array would have to outlive the barriers, and lanes could no longer interleave it.
  if ((FixedBlock[0] != 0 && FixedBlock[0] < NarrowestBlock) ||
      any_of(Thread.getEntryBlock(), IsaPred<AllocaInst>) ||
      none_of(instructions(Thread), isPlaceInRow) || any_of(instructions(Thread), mayTakeLock))
    return;
  Optimiser().run("loop-simplify,loop-mssa(licm)", Thread);
  const DominatorTree Dominators(Thread);
  const LoopInfo Loops(Dominators);
  SmallVector<StrideLoop> Found;
  const Finder Search(Thread);
  if (any_of(instructions(Thread),
             [&](const Instruction &I) { return Search.isPartialBarrier(I); }))
    return;
  for (Loop *L : Loops.getLoopsInPreorder())
    if (std::optional<StrideLoop> Each = Search.recognise(*L))
      Found.push_back(std::move(*Each));
  for (const StrideLoop &Each : Found)
    addRounds(Each, FixedBlock[0]);
}

} // namespace kcc::detail
