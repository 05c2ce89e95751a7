#include "passes/ir/Divergence.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace kcc::detail {

GoalFlow::GoalFlow(const Function &F)
    : GoalFlow(F, [](const BasicBlock &Block) { return isa<ReturnInst>(Block.getTerminator()); }) {}

GoalFlow::GoalFlow(const Function &F, function_ref<bool(const BasicBlock &)> IsGoal) {
  // Backwards from the goals, which is also the order in which post-dominators settle soonest.
  SetVector<const BasicBlock *> Blocks;
  for (const BasicBlock &Block : F)
    if (IsGoal(Block)) {
      Goals.insert(&Block);
      Blocks.insert(&Block);
    }
  for (unsigned Next = 0; Next < Blocks.size(); ++Next) {
    Index[Blocks[Next]] = Next;
    Blocks.insert_range(predecessors(Blocks[Next]));
  }

  PostDominators.assign(Blocks.size(), BitVector(Blocks.size(), true));
  for (bool Changed = true; std::exchange(Changed, false);)
    for (const auto &[Number, Block] : enumerate(Blocks)) {
      BitVector Common(Blocks.size(), !Goals.contains(Block));
      for (const BasicBlock *Successor : waysOn(*Block))
        Common &= PostDominators[Index[Successor]];
      Common.set(Number);
      Changed |= Common != PostDominators[Number];
      PostDominators[Number] = std::move(Common);
    }
}

SmallVector<const BasicBlock *, 2> GoalFlow::waysOn(const BasicBlock &Block) const {
  SmallVector<const BasicBlock *, 2> Ways;
  if (!Goals.contains(&Block))
    for (const BasicBlock *Successor : successors(&Block))
      if (leadsToGoal(*Successor) && !is_contained(Ways, Successor))
        Ways.push_back(Successor);
  return Ways;
}

std::optional<GoalFlow::Region> GoalFlow::regionOf(const BasicBlock &Branching) const {
  if (waysOn(Branching).size() < 2)
    return std::nullopt;
  BitVector Joins = PostDominators[Index.at(&Branching)];
  Joins.reset(Index.at(&Branching));
  SetVector<const BasicBlock *> Guarded;
  const auto Follow = [&](const BasicBlock &From) {
    for (const BasicBlock *Successor : waysOn(From))
      if (!Joins.test(Index.at(Successor)))
        Guarded.insert(Successor);
  };
  Follow(Branching);
  for (size_t Next = 0; Next < Guarded.size(); ++Next)
    Follow(*Guarded[Next]);
  return Region{{Guarded.begin(), Guarded.end()}, Joins.any()};
}

Divergence::Divergence(const GoalFlow &Flow, ArrayRef<const Value *> Seeds,
                       ArrayRef<const Value *> Common)
    : Flow(Flow), Common(from_range, Common) {
  for (const Value *Seed : Seeds)
    if (!this->Common.contains(Seed))
      addSeed(*Seed);
}

void Divergence::addSeed(const Value &Seed) {
  Common.erase(&Seed); // A new value may have the address of one that is gone.
  mark(Seed);
  while (!Pending.empty()) {
    const Value *V = Pending.pop_back_val();
    if (const auto *I = dyn_cast<Instruction>(V); I && I->isTerminator())
      markRegion(*I->getParent());
    for (const User *U : V->users())
      mark(*U);
  }
}

void Divergence::mark(const Value &V) {
  if (!Common.contains(&V) && Varying.insert(&V).second)
    Pending.push_back(&V);
}

void Divergence::markRegion(const BasicBlock &Branching) {
  const std::optional<GoalFlow::Region> Region = Flow.regionOf(Branching);
  if (!Region)
    return;
  Rejoins &= Region->Rejoins;
  SmallPtrSet<const BasicBlock *, 16> Sources(from_range, Region->Guarded);
  Sources.insert(&Branching);
  // Other ways into a merge say nothing about the threads that part here.
  DenseMap<const PHINode *, const Value *> Brought;
  for (const BasicBlock *From : Sources)
    for (const BasicBlock *Successor : successors(From))
      for (const PHINode &Merge : Successor->phis()) {
        const Value *Incoming = Merge.getIncomingValueForBlock(From);
        if (Brought.try_emplace(&Merge, Incoming).first->second != Incoming)
          mark(Merge);
      }
  // Threads leave a guarded loop at different times, so even its counter ends differently.
  for (const BasicBlock *Block : Region->Guarded)
    if (Guarded.insert(Block).second)
      for (const Instruction &I : *Block)
        if (!I.isTerminator())
          mark(I);
}

} // namespace kcc::detail
