#include "passes/common/Uniformity.h"

#include "passes/ir/CombineFlags.h"
#include "passes/ir/Primitives.h"
#include "passes/support/Functions.h"
#include "passes/support/Ordering.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace kcc::detail {

static bool answersEachThreadDifferently(const Function *F) {
  return has(primitiveOf(*F), trait::PerThread) ||
         any_of(instructions(*F),
                [](const Instruction &I) { return I.isAtomic() || I.isVolatile(); });
}

bool mayAnswerEachThreadDifferently(Function &Callee) {
  return any_of(calleesOf(Callee), answersEachThreadDifferently);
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
    if (!Call->getCalledFunction() || mayAnswerEachThreadDifferently(*Call->getCalledFunction()))
      return true;
  return Assumption == Races::Tolerated && I.mayReadFromMemory() &&
         !(isa<LoadInst>(I) && readsConstant(cast<LoadInst>(I)));
}

static bool acquires(const Instruction &I) {
  return !isa<StoreInst>(I) && isAcquireOrStronger(orderingOf(I));
}

SmallVector<const Value *> divergenceSeeds(Function &Thread, Races Assumption) {
  // Under a lock, each thread may see its own value at one address with no race.
  if (any_of(calleesOf(Thread), [](Function *F) { return any_of(instructions(*F), acquires); }))
    Assumption = Races::Tolerated;
  SmallVector<const Value *> Seeds;
  for (Instruction &I : instructions(Thread))
    if (!I.getType()->isVoidTy() && isSeed(I, Assumption))
      Seeds.push_back(&I);
  return Seeds;
}

bool givesBlockTotal(const Instruction &I) {
  const std::optional<Primitive> Called = primitiveOf(I);
  if (!has(Called, trait::Combines) || !has(Called, trait::WaitsForBlock))
    return false;
  const auto *Flags = dyn_cast<ConstantInt>(I.getOperand(2));
  return Flags && !(Flags->getZExtValue() & combine::Scans);
}

Divergence divergenceInBlock(Function &Thread, const GoalFlow &Flow, Races Assumption) {
  const SmallVector<const Value *> Totals(
      make_pointer_range(make_filter_range(instructions(Thread), givesBlockTotal)));
  return {Flow, divergenceSeeds(Thread, Assumption), Totals};
}

} // namespace kcc::detail
