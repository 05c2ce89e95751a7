#include "passes/cpu/InterleaveRows.h"

#include "passes/cpu/simd/StridedLoads.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/IR/IRBuilder.h>

using namespace llvm;

namespace kcc::detail {
namespace {

constexpr unsigned RegisterBits = 256, SpareRegisters = 12;

BinaryOperator *incrementOf(const PHINode &Counter) {
  auto *Next = dyn_cast<BinaryOperator>(Counter.getIncomingValueForBlock(Counter.getParent()));
  return Next && Next->getOpcode() == Instruction::Add && Next->getOperand(0) == &Counter &&
                 isa<Constant>(Next->getOperand(1))
             ? Next
             : nullptr;
}

bool mayRunInStep(const Instruction &I, const Loop &Rows) {
  if (any_of(I.users(), [&](const User *U) { return !Rows.contains(cast<Instruction>(U)); }))
    return false;
  if (const auto *Counter = dyn_cast<PHINode>(&I))
    return incrementOf(*Counter) != nullptr;
  // The record of which thread is running has one address for all.
  if (const auto *Store = dyn_cast<StoreInst>(&I))
    return Store->isSimple() && !Rows.isLoopInvariant(Store->getPointerOperand());
  return isa<LoadInst>(I)
             ? cast<LoadInst>(I).isSimple()
             : simd::isStridedLoad(I) || (!I.mayHaveSideEffects() && !I.mayReadFromMemory());
}

bool isSharedLoad(const Instruction &I, const Loop &Rows) {
  return isa<LoadInst>(I) && I.getType()->isVectorTy() && Rows.isLoopInvariant(I.getOperand(0));
}

/// The most registers that a row's results take at once. Loads can wait until they are needed.
unsigned peakRegisters(const BasicBlock &Body) {
  SmallPtrSet<const Value *, 16> Live;
  unsigned Peak = 1;
  for (const Instruction &I : reverse(Body)) {
    Live.erase(&I);
    for (const Value *Input : I.operands())
      if (Input->getType()->isVectorTy() && isa<Instruction>(Input) &&
          cast<Instruction>(Input)->getParent() == &Body &&
          !isa<LoadInst, ShuffleVectorInst, InsertElementInst>(Input))
        Live.insert(Input);
    unsigned Count = 0;
    for (const Value *V : Live)
      Count += divideCeil(V->getType()->getPrimitiveSizeInBits().getFixedValue(), RegisterBits);
    Peak = std::max(Peak, Count);
  }
  return Peak;
}

/// 1 if the loop should stay as it is.
unsigned rowsInStep(const Loop &Rows, ScalarEvolution &Evolution) {
  const BasicBlock &Body = *Rows.getHeader();
  if (Rows.getNumBlocks() != 1 || !findOptionMDForLoop(&Rows, RowsHint) ||
      !all_of(Body, [&](const Instruction &I) { return mayRunInStep(I, Rows); }))
    return 1;
  if (none_of(Body, simd::isStridedLoad) &&
      count_if(Body, [&](const Instruction &I) { return isSharedLoad(I, Rows); }) < 2)
    return 1;
  const unsigned Trips = Evolution.getSmallConstantTripCount(&Rows);
  for (const unsigned Count : {4, 2})
    if (Trips != 0 && Trips % Count == 0 && Count * peakRegisters(Body) <= SpareRegisters)
      return Count;
  return 1;
}

void interleave(BasicBlock &Body, unsigned Count) {
  auto &Latch = *cast<BranchInst>(Body.getTerminator());
  const SmallVector<Instruction *> Originals(
      make_pointer_range(make_range(Body.getFirstNonPHIIt(), Latch.getIterator())));
  // For each later row, its copies of the first row's values.
  std::vector<DenseMap<Value *, Value *>> Copies(Count - 1);
  IRBuilder<> B(&Body, Body.getFirstNonPHIIt());
  for (PHINode &Counter : Body.phis()) {
    Value *Previous = &Counter;
    for (auto &Row : Copies)
      Previous = Row[&Counter] = B.CreateAdd(Previous, incrementOf(Counter)->getOperand(1));
  }
  for (Instruction *I : Originals) {
    B.SetInsertPoint(I->getNextNode());
    for (auto &Row : Copies) {
      Instruction *Copy = I->clone();
      for (Use &Input : Copy->operands())
        Input.set(Row.lookup_or(Input, Input.get()));
      Row[I] = B.Insert(Copy);
    }
  }
  for (PHINode &Counter : Body.phis())
    Counter.setIncomingValueForBlock(&Body, Copies.back()[incrementOf(Counter)]);
  Latch.setCondition(Copies.back()[Latch.getCondition()]);
}

} // namespace

PreservedAnalyses InterleaveRows::run(Function &F, FunctionAnalysisManager &Analyses) {
  ScalarEvolution &Evolution = Analyses.getResult<ScalarEvolutionAnalysis>(F);
  SmallVector<std::pair<BasicBlock *, unsigned>> Found;
  for (const Loop *L : Analyses.getResult<LoopAnalysis>(F).getLoopsInPreorder())
    if (const unsigned Count = rowsInStep(*L, Evolution); Count > 1)
      Found.emplace_back(L->getHeader(), Count);
  for (const auto &[Body, Count] : Found)
    interleave(*Body, Count);
  return Found.empty() ? PreservedAnalyses::all() : PreservedAnalyses::none();
}

} // namespace kcc::detail
