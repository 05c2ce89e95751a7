#include "passes/cpu/BlendLocalStores.h"

#include "passes/support/Allocas.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace kcc::detail {
namespace {

/// No vector is longer, so one that touches a variable lies within it and this much on each side.
constexpr uint64_t Margin = 256;

uint64_t bytesOf(const IntrinsicInst &Store) {
  return Store.getDataLayout().getTypeStoreSize(Store.getArgOperand(0)->getType());
}

/// Gives the new variable, in whose middle the old one lies.
AllocaInst *addMargins(AllocaInst &Old, uint64_t PaddedBytes) {
  IRBuilder<> B(&Old);
  AllocaInst *Padded = B.CreateAlloca(ArrayType::get(B.getInt8Ty(), PaddedBytes));
  Padded->setAlignment(Old.getAlign());
  eraseLifetimeMarkers(Old);
  Old.replaceAllUsesWith(B.CreateInBoundsPtrAdd(Padded, B.getInt64(Margin)));
  Old.eraseFromParent();
  return Padded;
}

void blend(IntrinsicInst &Store, AllocaInst &Padded, uint64_t PaddedBytes) {
  IRBuilder<> B(&Store);
  Value *Stored = Store.getArgOperand(0), *Mask = Store.getArgOperand(2);
  // With no lane active, the address may be anything.
  Value *Offset = B.CreateFreeze(B.CreatePtrDiff(B.getInt8Ty(), Store.getArgOperand(1), &Padded));
  Value *Place =
      B.CreatePtrAdd(&Padded, B.CreateBinaryIntrinsic(Intrinsic::umin, Offset,
                                                      B.getInt64(PaddedBytes - bytesOf(Store))));
  Value *Old = B.CreateAlignedLoad(Stored->getType(), Place, Align(1));
  // The code generator would make a masked store of any other.
  B.CreateAlignedStore(B.CreateSelect(Mask, Stored, Old), Place, Align(1), /*isVolatile=*/true);
  Store.eraseFromParent();
}

} // namespace

void blendLocalStores(Function &F) {
  MapVector<AllocaInst *, SmallVector<IntrinsicInst *>> Stores;
  for (Instruction &I : instructions(F)) {
    auto *Store = dyn_cast<IntrinsicInst>(&I);
    if (!Store || Store->getIntrinsicID() != Intrinsic::masked_store || bytesOf(*Store) > Margin)
      continue;
    auto *Variable = dyn_cast<AllocaInst>(getUnderlyingObjectAggressive(Store->getArgOperand(1)));
    if (Variable && Variable->isStaticAlloca() && Variable->getAlign() <= Margin)
      Stores[const_cast<AllocaInst *>(Variable)].push_back(Store);
  }
  for (const auto &[Variable, Masked] : Stores) {
    const uint64_t Bytes =
        Variable->getAllocationSize(F.getDataLayout()).value_or(TypeSize::getZero()) + 2 * Margin;
    AllocaInst *Padded = addMargins(*Variable, Bytes);
    for (IntrinsicInst *Store : Masked)
      blend(*Store, *Padded, Bytes);
  }
}

} // namespace kcc::detail
