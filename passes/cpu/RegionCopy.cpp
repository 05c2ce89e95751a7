#include "passes/cpu/RegionCopy.h"

#include "passes/cpu/LoopHints.h"
#include "passes/ir/Primitives.h"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace kcc::detail {

std::optional<size_t> waitThatEnds(const BasicBlock &Block, const Cuts &Regions) {
  const auto *Found = find(Regions.Waits, Block.getTerminator()->getPrevNode());
  return Found == Regions.Waits.end() ? std::nullopt : std::optional(Found - Regions.Waits.begin());
}

SmallVector<BasicBlock *> regionFrom(BasicBlock &Start, const Cuts &Regions) {
  SetVector<BasicBlock *, SmallVector<BasicBlock *>> Blocks;
  Blocks.insert(&Start);
  for (size_t Next = 0; Next < Blocks.size(); ++Next)
    if (!waitThatEnds(*Blocks[Next], Regions))
      Blocks.insert_range(successors(Blocks[Next]));
  return Blocks.takeVector();
}

/// Many values only pass through a region.
static void dropUnchangedSaves(ArrayRef<BasicBlock *> Body, const Cuts &Regions,
                               ValueToValueMapTy &Copy) {
  SmallPtrSet<Value *, 16> Slots;
  for (AllocaInst *Variable : Regions.Saved)
    Slots.insert(Copy[Variable]);
  for (BasicBlock *Block : Body)
    for (Instruction &I : make_early_inc_range(*Block))
      if (auto *Save = dyn_cast<StoreInst>(&I); Save && Slots.contains(Save->getPointerOperand()))
        if (getLoadStorePointerOperand(Save->getValueOperand()) == Save->getPointerOperand())
          Save->eraseFromParent();
}

RegionCopy::RegionCopy(BasicBlock &Start, const Cuts &Regions, ValueToValueMapTy &Copy,
                       BasicBlock &NextThread) {
  for (BasicBlock *Original : regionFrom(Start, Regions)) {
    BasicBlock *Block = Body.emplace_back(CloneBasicBlock(Original, Copy, "", Start.getParent()));
    Copy[Original] = Block;
    const std::optional<size_t> Wait = waitThatEnds(*Original, Regions);
    if (!Wait && !isa<ReturnInst>(Block->getTerminator()))
      continue;
    Block->getTerminator()->eraseFromParent();
    if (Wait)
      Block->back().eraseFromParent();
    Instruction *Last = BranchInst::Create(&NextThread, Block);
    if (Wait)
      Waits.emplace_back(*Wait, Last);
    else
      Returns.push_back(Last);
  }
  for (BasicBlock *Block : Body)
    for (PHINode &Merge : Block->phis())
      Merge.removeIncomingValueIf(
          [&](unsigned I) { return !Copy.count(Merge.getIncomingBlock(I)); });
  remapInstructionsInBlocks(Body, Copy);
  for (BasicBlock *Block : Body)
    if (Block->getSinglePredecessor())
      FoldSingleEntryPHINodes(Block);
  dropUnchangedSaves(Body, Regions, Copy);
}

void RegionCopy::useIndices(ArrayRef<Value *> Index, Value *WarpStart) const {
  for (BasicBlock *Block : Body)
    for (Instruction &I : make_early_inc_range(*Block)) {
      const std::optional<Primitive> Asked = primitiveOf(I);
      IRBuilder<> B(&I);
      if (Asked == Primitive::ThreadIdx && isa<ConstantInt>(I.getOperand(0)))
        I.replaceAllUsesWith(Index[cast<ConstantInt>(I.getOperand(0))->getZExtValue()]);
      else if (Asked == Primitive::CpuWarpStart)
        I.replaceAllUsesWith(WarpStart ? WarpStart : B.CreateAnd(Index[0], ~(WarpSize - 1)));
      else
        continue;
      I.eraseFromParent();
    }
}

bool RegionCopy::hasManyAccesses() const {
  constexpr ptrdiff_t Many = 400;
  ptrdiff_t Count = 0;
  for (const BasicBlock *Block : Body)
    Count += count_if(*Block, IsaPred<LoadInst, StoreInst>);
  return Count > Many;
}

void RegionCopy::markParallel(BranchInst &Latch) const {
  MDNode *Group = MDNode::getDistinct(Latch.getContext(), {});
  for (BasicBlock *Block : Body)
    for (Instruction &I : *Block)
      if (isa<LoadInst, StoreInst>(I) && !I.isAtomic() && !I.isVolatile())
        I.setMetadata(LLVMContext::MD_access_group, Group);
  annotate(Latch, "llvm.loop.parallel_accesses", Group);
}

} // namespace kcc::detail
