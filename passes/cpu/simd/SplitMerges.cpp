#include "passes/cpu/simd/SplitMerges.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace kcc::detail::simd {

static PHINode *mergeField(PHINode &Whole, const ExtractValueInst &Field) {
  PHINode *Merge = PHINode::Create(Field.getType(), 0, "", Whole.getIterator());
  for (const auto &[Incoming, From] : zip_equal(Whole.incoming_values(), Whole.blocks())) {
    // A switch may have several edges to one block, which must all bring one value.
    Value *Part = Merge->getBasicBlockIndex(From) >= 0
                      ? Merge->getIncomingValueForBlock(From)
                      : FindInsertedValue(Incoming, Field.getIndices());
    if (!Part)
      Part = IRBuilder<>(From->getTerminator()).CreateExtractValue(Incoming, Field.getIndices());
    Merge->addIncoming(Part, From);
  }
  return Merge;
}

void splitStructMerges(Function &Thread) {
  SmallVector<WeakTrackingVH> Merges;
  for (Instruction &I : instructions(Thread))
    if (isa<PHINode>(I) && I.getType()->isStructTy())
      Merges.emplace_back(&I);
  // A later one may be the only other user of an earlier one.
  for (Value *Each : reverse(Merges)) {
    auto *Whole = cast_or_null<PHINode>(Each);
    if (!Whole || !all_of(Whole->users(), IsaPred<ExtractValueInst>))
      continue;
    for (User *U : to_vector(Whole->users())) {
      auto *Field = cast<ExtractValueInst>(U);
      Field->replaceAllUsesWith(mergeField(*Whole, *Field));
      Field->eraseFromParent();
    }
    RecursivelyDeleteTriviallyDeadInstructions(Whole);
  }
}

} // namespace kcc::detail::simd
