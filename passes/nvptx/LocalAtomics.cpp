#include "passes/nvptx/Gpu.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

using namespace llvm;

namespace kcc::detail {

static Value *addressOf(Instruction &Atomic) {
  return isa<StoreInst>(Atomic) ? Atomic.getOperand(1) : Atomic.getOperand(0);
}

/// A shared variable, or a pointer that came from the host.
static bool isNeverLocal(const Value *Object) {
  return isa<GlobalVariable>(Object) || isFromHost(*Object);
}

static void makePlain(Instruction &Atomic) {
  if (auto *Update = dyn_cast<AtomicRMWInst>(&Atomic))
    lowerAtomicRMWInst(Update);
  else if (auto *Exchange = dyn_cast<AtomicCmpXchgInst>(&Atomic))
    lowerAtomicCmpXchgInst(Exchange);
  else if (auto *Load = dyn_cast<LoadInst>(&Atomic))
    Load->setAtomic(AtomicOrdering::NotAtomic);
  else
    cast<StoreInst>(Atomic).setAtomic(AtomicOrdering::NotAtomic);
}

static void makePlainIfLocal(Instruction &Atomic) {
  IRBuilder<> B(&Atomic);
  Instruction *Local = nullptr, *Other = nullptr;
  SplitBlockAndInsertIfThenElse(
      B.CreateIntrinsic(Intrinsic::nvvm_isspacep_local, addressOf(Atomic)), Atomic.getIterator(),
      &Local, &Other);
  Instruction *Plain = Atomic.clone();
  Plain->insertBefore(Local->getIterator());
  if (!Atomic.getType()->isVoidTy()) {
    PHINode *Result = PHINode::Create(Atomic.getType(), 2, "", Atomic.getIterator());
    Atomic.replaceAllUsesWith(Result);
    Result->addIncoming(Plain, Local->getParent());
    Result->addIncoming(&Atomic, Other->getParent());
  }
  Atomic.moveBefore(Other->getIterator());
  makePlain(*Plain);
}

void lowerLocalAtomics(Module &M) {
  SmallVector<Instruction *> Atomics;
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (I.isAtomic() && !isa<FenceInst>(I) &&
          addressOf(I)->getType()->getPointerAddressSpace() == 0)
        Atomics.push_back(&I);
  for (Instruction *Atomic : Atomics) {
    SmallVector<const Value *> Objects;
    getUnderlyingObjects(addressOf(*Atomic), Objects, nullptr, /*MaxLookup=*/0);
    if (all_of(Objects, IsaPred<AllocaInst>))
      makePlain(*Atomic);
    else if (!all_of(Objects, isNeverLocal))
      makePlainIfLocal(*Atomic);
  }
}

} // namespace kcc::detail
