#include "passes/check/Phases.h"

#include "passes/check/Accesses.h"
#include "passes/ir/Primitives.h"
#include "passes/support/Functions.h"
#include "passes/support/Ordering.h"

#include <llvm/IR/CFG.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace kcc::detail {
namespace {

bool isBlockBarrier(const Instruction &I) { return has(primitiveOf(I), trait::WaitsForBlock); }

/// Whether the call may make an access to shared memory of which \p Counts holds.
bool mayUseShared(Instruction &I, const ObjectFinder &Objects, function_ref<bool(Access)> Counts) {
  auto &Call = cast<CallInst>(I);
  if (primitiveOf(I) != Primitive::Access)
    return entersDefinition(Call);
  const Access Marked{&Call};
  return Counts(Marked) && any_of(Objects.behind(*Marked.address()), [](const Object &Target) {
           return Target.isShared() || Target.Kind == ObjectKind::Unknown;
         });
}

bool isAtomic(Access Marked) {
  return isa<Constant>(Marked.flags()) && Marked.mayHave(abi::is_atomic);
}

/// The calls that a thread can reach from \p Start before its next barrier.
SmallVector<Instruction *> phaseFrom(Instruction &Start) {
  SmallVector<Instruction *> Calls, Pending{&Start};
  SmallPtrSet<BasicBlock *, 32> Entered;
  while (!Pending.empty())
    for (Instruction *I = Pending.pop_back_val(); I && !isBlockBarrier(*I); I = I->getNextNode())
      if (isa<CallInst>(I))
        Calls.push_back(I);
      else if (I->isTerminator())
        for (BasicBlock *Next : successors(I))
          if (Entered.insert(Next).second)
            Pending.push_back(&Next->front());
  return Calls;
}

} // namespace

bool mayOrderByAtomics(Function &Thread) {
  return any_of(calleesOf(Thread), [](Function *F) {
    return any_of(instructions(*F),
                  [](const Instruction &I) { return isStrongerThanMonotonic(orderingOf(I)); });
  });
}

DenseSet<const Instruction *> findQuietAccesses(Function &Thread, const ObjectFinder &Objects) {
  // The checker must see an atomic operation that orders others, or on which a thread may spin.
  const bool AtomicsOnlyCount =
      !mayOrderByAtomics(Thread) && all_of(instructions(Thread), [](const Instruction &I) {
        return !I.isAtomic() || I.use_empty();
      });
  DenseSet<const Instruction *> Quiet;
  SmallVector<Instruction *> Starts{&Thread.getEntryBlock().front()};
  for (Instruction &I : instructions(Thread))
    if (isBlockBarrier(I))
      Starts.push_back(I.getNextNode());
    else if (const Access Marked{dyn_cast<CallInst>(&I)};
             primitiveOf(I) == Primitive::Access &&
             (!Marked.mayHave(abi::writes | abi::is_atomic) ||
              (AtomicsOnlyCount && isAtomic(Marked))) &&
             all_of(Objects.behind(*Marked.address()), std::mem_fn(&Object::isShared)))
      Quiet.insert(&I);
  for (Instruction *Start : Starts) {
    const SmallVector<Instruction *> Phase = phaseFrom(*Start);
    const auto Has = [&](function_ref<bool(Access)> Counts) {
      return any_of(Phase, [&](Instruction *I) { return mayUseShared(*I, Objects, Counts); });
    };
    if (Has([](Access Marked) { return Marked.mayHave(abi::writes); }) &&
        Has(std::not_fn(isAtomic)))
      for (const Instruction *I : Phase)
        Quiet.erase(I);
  }
  return Quiet;
}

} // namespace kcc::detail
