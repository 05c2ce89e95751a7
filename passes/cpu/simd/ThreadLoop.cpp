#include "passes/cpu/simd/ThreadLoop.h"

#include "passes/cpu/LoopHints.h"
#include "passes/cpu/simd/Method.h"
#include "passes/cpu/simd/RowLoops.h"
#include "passes/cpu/simd/Vectorise.h"
#include "passes/cpu/simd/WidenLoop.h"
#include "passes/ir/Primitives.h"
#include "passes/math/Math.h"
#include "passes/support/Allocas.h"

#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/LoopIterator.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

using namespace llvm;

namespace kcc::detail::simd {

constexpr unsigned FewLanes = 8, MostRecordsToDouble = 4;
constexpr uint64_t MaxPrivateBytes = 16 * 1024;
constexpr unsigned MaxBlocks = 1000;

static SmallVector<Instruction *> callsIn(const Loop &L, Primitive P) {
  SmallVector<Instruction *> Calls;
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : *Block)
      if (primitiveOf(I) == P)
        Calls.push_back(&I);
  return Calls;
}

ThreadLoop::ThreadLoop(Loop &Threads, CallInst &Enter, const BlockPlan &Kernel)
    : Threads(Threads), Enter(Enter), Index(cast<PHINode>(Threads.getHeader()->front())),
      Latch(*cast<BranchInst>(Threads.getLoopLatch()->getTerminator())),
      Extent(*cast<ICmpInst>(Latch.getCondition())->getOperand(1)),
      IsDealt(Kernel.KeepsGangs && (!callsIn(Threads, Primitive::GangRank).empty() ||
                                    !callsIn(Threads, Primitive::GangLane).empty() ||
                                    !callsIn(Threads, Primitive::GangSize).empty())) {}

StringRef ThreadLoop::analyse(const BlockPlan &Kernel, FunctionAnalysisManager &Analyses) {
  Function &F = *Enter.getFunction();
  auto &Loops = Analyses.getResult<LoopAnalysis>(F);
  auto &Dominators = Analyses.getResult<DominatorTreeAnalysis>(F);
  auto &Evolution = Analyses.getResult<ScalarEvolutionAnalysis>(F);
  if (Kernel.FixedBlock[0] % FewLanes != 0)
    return "its block is no multiple of 8 threads wide";
  if (Threads.getNumBlocks() > MaxBlocks)
    return "it has too many branches";
  LoopBlocksRPO Order(&Threads);
  Order.perform(&Loops);
  if (containsIrreducibleCFG<const BasicBlock *>(Order, Loops))
    return "a loop has more than one entry";
  if (addOwnAddresses(Kernel.Private) > MaxPrivateBytes)
    return "its local arrays are too large";
  for (Loop *Inner : to_vector(Threads.getSubLoops()))
    simplifyLoop(Inner, &Dominators, &Loops, &Evolution, nullptr, nullptr, false);
  formLCSSARecursively(Threads, Dominators, &Loops, &Evolution);

  IsWarp = Kernel.Warps == WarpOrder::OneByOne && !IsDealt && OwnAddresses.empty() &&
           PatternMatch::match(&Extent, PatternMatch::m_SpecificInt(WarpSize));
  const unsigned MostLanes = IsWarp ? MaxLanes : UsualLanes;
  findVariations(Kernel, Loops, MostLanes);
  if (const StringRef Obstacle = findObstacle(*Control, *Known); !Obstacle.empty())
    return Obstacle;
  // The count of iterations could name a private variable by the address that all lanes share.
  if (OwnAddresses.empty() && unrollIntoRecords(Threads, *Known, Analyses))
    findVariations(Kernel, Loops, MostLanes);
  Plan = chooseTactics(*Control, *Known, IsDealt, Evolution, Analyses.getResult<AAManager>(F));
  Cost = estimate(*Control, *Known, *Plan, Evolution);
  return "";
}

bool ThreadLoop::doubleLanes(const BlockPlan &Kernel, FunctionAnalysisManager &Analyses) {
  // Any other kernel may have runs or blocks that only fit the usual gang.
  if (!Cost.mostlyWaits() || !OwnAddresses.empty() || Kernel.CpuRunLength != 0 ||
      Kernel.FixedBlock[0] != 0 || Kernel.LikelyBlock[0] % MaxLanes != 0 ||
      (Kernel.Flags & abi::uses_thread_index))
    return false;
  Function &F = *Enter.getFunction();
  const auto &Loops = Analyses.getResult<LoopAnalysis>(F);
  findVariations(Kernel, Loops, MaxLanes);
  const bool Suits = findObstacle(*Control, *Known).empty();
  if (!Suits)
    findVariations(Kernel, Loops, UsualLanes);
  Plan = chooseTactics(*Control, *Known, IsDealt, Analyses.getResult<ScalarEvolutionAnalysis>(F),
                       Analyses.getResult<AAManager>(F));
  return Suits;
}

void ThreadLoop::findVariations(const BlockPlan &Kernel, const LoopInfo &Loops,
                                unsigned MostLanes) {
  DenseMap<const Value *, Variation> Seeds{{&Index, {1, false, true}}};
  InterleavedAccesses Interleaved;
  for (const GetElementPtrInst *Own : OwnAddresses) {
    const auto &Variable = *cast<AllocaInst>(Own->getPointerOperand());
    const bool Interleaves =
        findInterleavedAccesses(*Own, Variable.getAlign(), Threads, Interleaved);
    Seeds[Own] = {Interleaves ? 0 : paddedSize(Variable)};
  }
  Control = std::make_unique<Flow>(Threads, Loops);
  Known = std::make_unique<Variations>(*Control, Kernel, Seeds, std::move(Interleaved), MostLanes);
}

bool ThreadLoop::suitsLlvm(const BlockPlan &Kernel) const {
  constexpr uint32_t ShortRow = 64;
  const auto *Row = dyn_cast<ConstantInt>(&Extent);
  return Threads.isInnermost() && Kernel.Warps != WarpOrder::InTurns && Threads.getExitingBlock() &&
         !Cost.IsIrregular && (!Row || Row->getZExtValue() > ShortRow);
}

bool ThreadLoop::isSaferWithLlvm() const {
  bool HasRowsOrViews = false;
  for (const BasicBlock *Block : Threads.blocks())
    for (const Instruction &I : *Block) {
      if (Known->of(I).IsGuess && (isa<SelectInst, CallInst>(I) || I.isIntDivRem()))
        return false;
      if (isa<CallInst>(I) && isLibraryMath(cast<CallInst>(I)))
        return false;
      // It does so too where an index is narrowed in each iteration.
      if (isa<TruncInst>(I) && Known->of(I).isStrided() && isa<PHINode>(I.getOperand(0)) &&
          cast<PHINode>(I.getOperand(0))->getParent() == Block)
        return false;
      // A division finds the row in which a run starts.
      HasRowsOrViews |=
          Known->isLikelyOne(I) || (I.getOpcode() == Instruction::UDiv && Known->of(I).isUniform());
    }
  return HasRowsOrViews;
}

unsigned ThreadLoop::bestWidth(const BlockPlan &Kernel) const {
  // One gang then reads a warp's row in order. But 32 bytes or shorts take long to spread out.
  if (IsWarp && Cost.Records <= 1 && !Cost.HasSmallElements)
    return WarpSize;
  const uint32_t Row = std::max(Kernel.FixedBlock[0], Kernel.LikelyBlock[0]);
  const bool Fits = Row != 0 ? Row % UsualLanes == 0 : IsDealt;
  return Fits && Cost.Records <= MostRecordsToDouble ? UsualLanes : FewLanes;
}

void ThreadLoop::addGangLoop(unsigned Width, SmallVectorImpl<AllocaInst *> &Variables) {
  BasicBlock *Header = Threads.getHeader(), *Before = Threads.getLoopPreheader();
  Gang G(*Known, *Plan, Width, Enter);
  IRBuilder<> &B = G.B;
  B.SetInsertPoint(Before->getTerminator());
  B.SetCurrentDebugLocation(Enter.getDebugLoc());
  Value *End = B.CreateAnd(&Extent, ~(Width - 1));
  Value *Runs = IsDealt && !isa<Constant>(Extent)
                    ? B.CreateICmpEQ(callPrimitive(B, Primitive::GangSize), B.getInt32(Width))
                    : B.CreateAnd(askHasLanes(B), B.CreateIsNotNull(End));
  BasicBlock *Gangs = G.newBlock("gangs");
  B.CreateCondBr(Runs, Gangs, Header);
  Before->getTerminator()->eraseFromParent();

  B.SetInsertPoint(Gangs);
  PHINode *First = B.CreatePHI(B.getInt32Ty(), 2, "first");
  First->addIncoming(B.getInt32(0), Before);
  append_range(Variables, widenLoopBody(G, Threads, *Control, defineSeeds(G, *First)));
  Value *Next = B.CreateAdd(First, B.getInt32(Width), "", /*HasNUW=*/true, /*HasNSW=*/true);
  First->addIncoming(Next, B.GetInsertBlock());
  BasicBlock *Rest = G.newBlock("rest");
  BranchInst *Again = B.CreateCondBr(B.CreateICmpULT(Next, End), Gangs, Rest);
  if (!isa<Constant>(End))
    keepAsItIs(*Again);

  B.SetInsertPoint(Rest);
  B.CreateCondBr(IsDealt ? B.getFalse() : B.CreateICmpULT(End, &Extent), Header,
                 Latch.getSuccessor(1));
  Index.addIncoming(End, Rest);
  if (IsDealt)
    assumeNoGangs();
}

uint64_t ThreadLoop::addOwnAddresses(ArrayRef<AllocaInst *> Private) {
  SetVector<const BasicBlock *> Body;
  Body.insert(Threads.getHeader());
  for (size_t Next = 0; Next < Body.size(); ++Next)
    if (Body[Next] != Latch.getParent())
      Body.insert_range(successors(Body[Next]));
  const auto IsInBody = [&](const Use &U) {
    const auto &User = *cast<Instruction>(U.getUser());
    return Body.contains(User.getParent()) && !User.isLifetimeStartOrEnd();
  };
  uint64_t Bytes = 0;
  IRBuilder<> B(&Enter);
  for (AllocaInst *Variable : Private) {
    if (none_of(Variable->uses(), IsInBody))
      continue;
    auto *Own =
        GetElementPtrInst::Create(B.getInt8Ty(), PoisonValue::get(B.getPtrTy()), B.getInt64(0));
    Variable->replaceUsesWithIf(Own, IsInBody);
    Own->setOperand(0, Variable);
    OwnAddresses.push_back(B.Insert(Own));
    Bytes += paddedSize(*Variable);
  }
  return Bytes;
}

SmallVector<const Value *> ThreadLoop::defineSeeds(Gang &G, Value &First) const {
  SmallVector<const Value *> Seeds{&Index};
  G.define(Index, {&First});
  for (const GetElementPtrInst *Own : OwnAddresses) {
    const auto &Variable = *cast<AllocaInst>(Own->getPointerOperand());
    AllocaInst *All = G.newLocal(ArrayType::get(G.B.getInt8Ty(), paddedSize(Variable) * G.Width));
    All->setAlignment(std::max(Variable.getAlign(), Align(64)));
    G.define(*Own, {All});
    Seeds.push_back(Own);
  }
  return Seeds;
}

void ThreadLoop::assumeNoGangs() {
  for (const auto &[Query, Answer] : {std::pair(Primitive::GangSize, 1), {Primitive::GangLane, 0}})
    for (Instruction *Call : callsIn(Threads, Query)) {
      Call->replaceAllUsesWith(ConstantInt::get(Call->getType(), Answer));
      Call->eraseFromParent();
    }
}

} // namespace kcc::detail::simd
