#include "passes/cpu/simd/NarrowCounters.h"

#include "passes/ir/ArgumentBlock.h"
#include "passes/support/Functions.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace kcc::detail::simd {

constexpr StringLiteral Signed = "kcc.extend.signed", Unsigned = "kcc.extend.unsigned";

/// Whether \p Holds for the value, or for one from which a little arithmetic gives it.
static bool comesFrom(const Value &V, function_ref<bool(const Value &)> Holds, unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 3;
  return Holds(V) || (Depth < MaxDepth && isa<BinaryOperator, CastInst, MinMaxIntrinsic>(V) &&
                      any_of(
                          cast<User>(V).operands(),
                          [&](const Value *Input) { return comesFrom(*Input, Holds, Depth + 1); }));
}

static bool countsFromData(const Value &V) {
  const auto *Counter = dyn_cast<PHINode>(&V);
  BinaryOperator *Next = nullptr;
  Value *Start = nullptr, *Step = nullptr;
  return Counter && matchSimpleRecurrence(Counter, Next, Start, Step) &&
         comesFrom(*Start,
                   [](const Value &Part) { return isa<LoadInst>(Part) && !blockOffsetOf(Part); });
}

void hideExtensions(Function &Thread) {
  for (Instruction &I : make_early_inc_range(instructions(Thread))) {
    if (!isa<SExtInst, ZExtInst>(I) || !I.getType()->isIntegerTy(64) ||
        !I.getOperand(0)->getType()->isIntegerTy(32) ||
        !comesFrom(*I.getOperand(0), countsFromData))
      continue;
    IRBuilder<> B(&I);
    CallInst *Call =
        callPure(B, isa<SExtInst>(I) ? Signed : Unsigned, I.getOperand(0), I.getType());
    Call->getCalledFunction()->setSpeculatable();
    Call->getCalledFunction()->addFnAttr(Attribute::NoMerge);
    I.replaceAllUsesWith(Call);
    I.eraseFromParent();
  }
}

void restoreExtensions(Function &Thread) {
  for (Instruction &I : make_early_inc_range(instructions(Thread)))
    if (const StringRef Callee = calleeName(I); Callee == Signed || Callee == Unsigned) {
      I.replaceAllUsesWith(
          IRBuilder<>(&I).CreateIntCast(I.getOperand(0), I.getType(), Callee == Signed));
      I.eraseFromParent();
    }
}

} // namespace kcc::detail::simd
