#include "passes/cpu/simd/Flow.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopIterator.h>

using namespace llvm;

namespace kcc::detail::simd {

bool Step::keepsLanesOf(const Step *Ancestor) const {
  for (const Step *S = this; S != Ancestor; S = S->Dominator)
    if (S->arrival() == Arrival::Some)
      return false;
  return true;
}

static Step *commonDominator(Step *A, Step *B) {
  while (A != B) {
    Step *&Later = A->Order > B->Order ? A : B;
    Later = Later->Dominator;
  }
  return A;
}

static bool rejoins(const Step &Join) {
  SmallSetVector<const Step *, 16> Between(Join.Before.begin(), Join.Before.end());
  for (size_t Next = 0; Next < Between.size(); ++Next)
    if (Between[Next] != Join.Dominator)
      Between.insert_range(Between[Next]->Before);
  return all_of(Between, [&](const Step *S) {
    return !S->Leaves &&
           all_of(S->After, [&](const Step *On) { return On == &Join || Between.contains(On); });
  });
}

Flow::Flow(Loop &Threads, const LoopInfo &Loops) : Threads(Threads) {
  const auto Add = [&](BasicBlock *Block, Step *Owner) -> Step & {
    Step &New = Steps.emplace_back();
    New.Block = Block;
    New.Owner = Owner;
    New.Order = Steps.size();
    return New;
  };
  LoopBlocksRPO Blocks(&Threads);
  Blocks.perform(&Loops);
  DenseMap<const Loop *, Step *> LoopSteps;
  for (BasicBlock *Block : Blocks) {
    Loop *Innermost = Loops.getLoopFor(Block);
    const bool StartsLoop = Innermost != &Threads && Innermost->getHeader() == Block;
    if (StartsLoop) {
      Step &Whole = Add(Block, LoopSteps.lookup(Innermost->getParentLoop()));
      Whole.Inner = Innermost;
      LoopSteps[Innermost] = &Whole;
    }
    Step &Own = Add(Block, LoopSteps.lookup(Innermost));
    BlockSteps[Block] = &Own;
    if (StartsLoop)
      Own.Owner->Body = &Own;
  }
  for (BasicBlock *Block : Blocks)
    for (BasicBlock *Successor : successors(Block))
      if (Threads.contains(Successor))
        addEdge(*BlockSteps[Block], *Successor);
  for (Step &S : Steps) {
    for (Step *Earlier : S.Before)
      S.Dominator = S.Dominator ? commonDominator(S.Dominator, Earlier) : Earlier;
    if (S.Dominator) {
      S.Dominator->Dominated.push_back(&S);
      S.Rejoins = rejoins(S);
    }
  }
}

const Step &Flow::entryOf(const BasicBlock &Block) const {
  const Step &Own = stepOf(Block);
  return Own.Owner && Own.Owner->Body == &Own ? *Own.Owner : Own;
}

void Flow::addEdge(Step &From, BasicBlock &To) {
  Step *Target = BlockSteps[&To];
  if (Target->Order <= From.Order) {
    From.Leaves = true;
    return;
  }
  if (&entryOf(To) != Target)
    Target = Target->Owner;
  Step *Source = &From;
  for (; Source->Owner != Target->Owner; Source = Source->Owner)
    Source->Leaves = true;
  if (!is_contained(Source->After, Target)) {
    Source->After.push_back(Target);
    Target->Before.push_back(Source);
  }
}

void Flow::findPartings(function_ref<bool(const Value &)> IsUniform) {
  for (Step &S : Steps) {
    if (S.Inner)
      continue;
    SmallPtrSet<const BasicBlock *, 4> WaysOn;
    for (const BasicBlock *Successor : successors(S.Block))
      if (Threads.contains(Successor))
        WaysOn.insert(Successor);
    S.Splits = WaysOn.size() > 1 && !IsUniform(*S.Block->getTerminator()->getOperand(0));
  }
  for (bool Changed = true; std::exchange(Changed, false);)
    for (Step &S : Steps) {
      S.Mixes = any_of(S.Before, [&](const Step *Earlier) {
        return Earlier->Splits || !Earlier->keepsLanesOf(S.Dominator);
      });
      if (S.Owner && S.Leaves && (S.Splits || !S.keepsLanesOf()))
        Changed |= !std::exchange(S.Owner->Splits, true);
    }
}

} // namespace kcc::detail::simd
