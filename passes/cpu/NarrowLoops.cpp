#include "passes/cpu/NarrowLoops.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

using namespace llvm;

namespace kcc::detail {
namespace {

/// A loop whose header skips to its latch in all iterations after the first few.
struct GuardedLoop {
  BasicBlock *Preheader, *Header, *Latch, *Exit;
  Value *BusyIterations; ///< At most the loop's own count; may be 0.
};

/// Whether an iteration that goes straight from the header to the latch leaves no trace.
bool skippingDoesNothing(const Loop &L) {
  const auto Leaks = [&](const Instruction &I) {
    return any_of(I.users(), [&](const User *U) { return !L.contains(cast<Instruction>(U)); });
  };
  const auto Acts = [](const Instruction &I) { return I.mayHaveSideEffects(); };
  return none_of(*L.getHeader(), Acts) && none_of(*L.getLoopLatch(), Acts) &&
         none_of(L.blocks(), [&](const BasicBlock *Block) { return any_of(*Block, Leaks); });
}

/// For how many iterations `Left Predicate Right` holds, if it never holds again. Else null.
const SCEV *iterationsWhile(ICmpInst::Predicate Predicate, const SCEV *Left, const SCEV *Right,
                            const Loop &L, ScalarEvolution &Evolution) {
  if (Evolution.isLoopInvariant(Left, &L)) {
    std::swap(Left, Right);
    Predicate = ICmpInst::getSwappedPredicate(Predicate);
  }
  const auto *Index = dyn_cast<SCEVAddRecExpr>(Left);
  if (!Index || Index->getLoop() != &L || !Index->getStepRecurrence(Evolution)->isOne() ||
      !Index->getType()->isIntegerTy() || !Evolution.isLoopInvariant(Right, &L))
    return nullptr;
  const SCEV *First = Index->getStart();
  if (Predicate == ICmpInst::ICMP_ULT && Index->hasNoUnsignedWrap())
    return Evolution.getMinusSCEV(Evolution.getUMaxExpr(Right, First), First);
  if (Predicate == ICmpInst::ICMP_SLT && Index->hasNoSignedWrap())
    return Evolution.getMinusSCEV(Evolution.getSMaxExpr(Right, First), First);
  if (Predicate == ICmpInst::ICMP_EQ && Index->hasNoUnsignedWrap() && First == Right)
    return Evolution.getOne(Index->getType());
  return nullptr;
}

std::optional<GuardedLoop> recognise(const Loop &L, ScalarEvolution &Evolution) {
  BasicBlock *Header = L.getHeader(), *Latch = L.getLoopLatch();
  if (!L.isLoopSimplifyForm() || Header == Latch || L.getExitingBlock() != Latch ||
      !isa<BranchInst>(Latch->getTerminator()))
    return std::nullopt;
  const auto *Guard = dyn_cast<BranchInst>(Header->getTerminator());
  const auto *Test =
      Guard && Guard->isConditional() ? dyn_cast<ICmpInst>(Guard->getCondition()) : nullptr;
  if (!Test || count(successors(Header), Latch) != 1 || !skippingDoesNothing(L))
    return std::nullopt;

  const SCEV *Busy = iterationsWhile(
      Guard->getSuccessor(1) == Latch ? Test->getPredicate() : Test->getInversePredicate(),
      Evolution.getSCEV(Test->getOperand(0)), Evolution.getSCEV(Test->getOperand(1)), L, Evolution);
  const SCEV *Repeats = Evolution.getBackedgeTakenCount(&L);
  if (!Busy || isa<SCEVCouldNotCompute>(Repeats) ||
      Evolution.getUnsignedRangeMax(Repeats).isAllOnes())
    return std::nullopt;
  Busy = Evolution.getUMinFromMismatchedTypes(
      Busy, Evolution.getAddExpr(Repeats, Evolution.getOne(Repeats->getType())));

  SCEVExpander Expander(Evolution, "busy");
  Instruction *Entry = L.getLoopPreheader()->getTerminator();
  if (!Expander.isSafeToExpandAt(Busy, Entry))
    return std::nullopt;
  return GuardedLoop{Entry->getParent(), Header, Latch, L.getExitBlock(),
                     Expander.expandCodeFor(Busy, nullptr, Entry)};
}

void narrow(const GuardedLoop &L) {
  auto *Guard = cast<BranchInst>(L.Header->getTerminator());
  auto *Repeat = cast<BranchInst>(L.Latch->getTerminator());
  Type *Count = L.BusyIterations->getType();

  IRBuilder<> B(L.Header, L.Header->begin());
  PHINode *Done = B.CreatePHI(Count, 2, "done");
  B.SetInsertPoint(Repeat);
  Value *Next = B.CreateNUWAdd(Done, ConstantInt::get(Count, 1));
  Done->addIncoming(ConstantInt::get(Count, 0), L.Preheader);
  Done->addIncoming(Next, L.Latch);
  Repeat->setCondition(
      B.CreateICmp(Repeat->getSuccessor(0) == L.Exit ? ICmpInst::ICMP_EQ : ICmpInst::ICMP_NE, Next,
                   L.BusyIterations));
  Guard->setCondition(B.getInt1(Guard->getSuccessor(1) == L.Latch));

  Instruction *Entry = L.Preheader->getTerminator();
  B.SetInsertPoint(Entry);
  B.CreateCondBr(B.CreateIsNull(L.BusyIterations), L.Exit, L.Header);
  Entry->eraseFromParent();
  for (PHINode &Merge : L.Exit->phis())
    Merge.addIncoming(Merge.getIncomingValueForBlock(L.Latch), L.Preheader);
}

} // namespace

PreservedAnalyses NarrowLoops::run(Function &F, FunctionAnalysisManager &Analyses) {
  ScalarEvolution &Evolution = Analyses.getResult<ScalarEvolutionAnalysis>(F);
  // All are found before any is changed, while the analyses still hold.
  SmallVector<GuardedLoop> Found;
  for (const Loop *L : Analyses.getResult<LoopAnalysis>(F).getLoopsInPreorder())
    if (const std::optional<GuardedLoop> Guarded = recognise(*L, Evolution))
      Found.push_back(*Guarded);
  for_each(Found, narrow);
  return Found.empty() ? PreservedAnalyses::all() : PreservedAnalyses::none();
}

} // namespace kcc::detail
