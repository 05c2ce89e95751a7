#include "passes/cpu/Uniformity.h"

#include "passes/device/Passes.h"
#include "passes/device/Utilities.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace kcc::detail {

static bool answersEachThreadDifferently(const Function *F) {
  return F->getName() == "kcc_device_thread_idx" || F->getName() == "kcc_device_thread_rank" ||
         isWait(F) || any_of(instructions(*F), [](const Instruction &I) {
           return I.isAtomic() || I.isVolatile();
         });
}

static bool readsConstant(const LoadInst &Load) {
  const Value *Object = getUnderlyingObject(Load.getPointerOperand());
  return isa<Argument>(Object) ||
         (isa<GlobalVariable>(Object) && cast<GlobalVariable>(Object)->isConstant());
}

static bool isSeed(Instruction &I, Races Assumption) {
  if (isa<AllocaInst>(I) || I.isAtomic() || I.isVolatile())
    return true;
  if (auto *Call = dyn_cast<CallInst>(&I))
    if (!Call->getCalledFunction() ||
        any_of(calleesOf(*Call->getCalledFunction()), answersEachThreadDifferently))
      return true;
  return Assumption == Races::Tolerated && I.mayReadFromMemory() &&
         !(isa<LoadInst>(I) && readsConstant(cast<LoadInst>(I)));
}

SmallVector<const Value *> divergenceSeeds(Function &Thread, Races Assumption) {
  SmallVector<const Value *> Seeds;
  for (Instruction &I : instructions(Thread))
    if (!I.getType()->isVoidTy() && isSeed(I, Assumption))
      Seeds.push_back(&I);
  return Seeds;
}

} // namespace kcc::detail
