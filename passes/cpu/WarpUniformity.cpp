#include "passes/cpu/WarpUniformity.h"

#include "passes/cpu/simd/Method.h"
#include "passes/ir/CombineFlags.h"
#include "passes/ir/Primitives.h"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace kcc::detail {

static bool isCommonToWarp(const Instruction &I) {
  const std::optional<Primitive> Called = primitiveOf(I);
  if (has(Called, trait::Combines)) {
    const auto *Flags = dyn_cast<ConstantInt>(I.getOperand(2));
    return Flags && !(Flags->getZExtValue() & combine::Scans);
  }
  if (Called == Primitive::ThreadIdx)
    return isa<ConstantInt>(I.getOperand(0)) && !cast<ConstantInt>(I.getOperand(0))->isZero();
  return Called == Primitive::CpuWarpStart || Called == Primitive::Ballot;
}

Divergence divergenceInWarp(Function &Thread, const GoalFlow &ToWait, Races Assumption) {
  const SmallVector<const Value *> Common(
      make_pointer_range(make_filter_range(instructions(Thread), isCommonToWarp)));
  return {ToWait, divergenceSeeds(Thread, Assumption), Common};
}

static bool isOrdered(const Instruction &I) { return I.isAtomic() || I.isVolatile(); }

static bool looksAtOthers(const Instruction &I) {
  const auto *Call = dyn_cast<CallInst>(&I);
  if (!Call)
    return isOrdered(I) && !I.use_empty();
  return !Call->getCalledFunction() ||
         any_of(simd::calleesUnlessFailing(*Call->getCalledFunction()),
                [](Function *F) { return any_of(instructions(*F), isOrdered); });
}

bool mayPoll(Function &Thread) {
  for (auto Part = scc_begin(&Thread); !Part.isAtEnd(); ++Part)
    for (const BasicBlock *Block : *Part)
      // A helper may have a loop of its own.
      if (any_of(*Block, [&](const Instruction &I) {
            return (Part.hasCycle() || isa<CallInst>(I)) && looksAtOthers(I);
          }))
        return true;
  return false;
}

} // namespace kcc::detail
