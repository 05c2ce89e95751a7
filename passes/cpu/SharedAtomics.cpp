#include "passes/cpu/SharedAtomics.h"

#include "passes/cpu/Calls.h"
#include "passes/device/Passes.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

using namespace llvm;

namespace kcc::detail {

static bool isPrivateToBlock(const Value *Address) {
  SmallVector<const Value *> Objects;
  getUnderlyingObjects(Address, Objects);
  return all_of(Objects, [](const Value *Object) {
    const StringRef Source = calleeName(*Object);
    return Source == SharedQuery || Source == "kcc_device_dynamic_shared" ||
           isa<AllocaInst>(Object);
  });
}

void lowerSharedAtomics(Function &F) {
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    if (!isa<AtomicRMWInst, AtomicCmpXchgInst>(I) || !isPrivateToBlock(I.getOperand(0)))
      continue;
    if (auto *Update = dyn_cast<AtomicRMWInst>(&I))
      lowerAtomicRMWInst(Update);
    else
      lowerAtomicCmpXchgInst(cast<AtomicCmpXchgInst>(&I));
  }
}

} // namespace kcc::detail
