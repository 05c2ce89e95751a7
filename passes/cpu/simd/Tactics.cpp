#include "passes/cpu/simd/Tactics.h"

#include "passes/cpu/simd/Method.h"
#include "passes/cpu/simd/RowLoops.h"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/ValueTracking.h>

using namespace llvm;

namespace kcc::detail::simd {

static bool leaps(Instruction &I, const Loop &L, const Variations &Known,
                  ScalarEvolution &Evolution) {
  constexpr uint64_t LongStep = 512;
  Value *Address = getLoadStorePointerOperand(&I);
  // Shared and local memory are in the cache already.
  if (!Address || methodOf(I, Known) != Method::Contiguous ||
      !isa<LoadInst>(getUnderlyingObject(Address)))
    return false;
  const SCEV *Place = Evolution.getSCEV(Address);
  const auto *Walk = dyn_cast<SCEVAddRecExpr>(Place);
  const auto *Step = Walk ? dyn_cast<SCEVConstant>(Walk->getOperand(1)) : nullptr;
  return !Evolution.isLoopInvariant(Place, &L) && (!Step || Step->getAPInt().abs().uge(LongStep));
}

std::unique_ptr<Tactics> chooseTactics(const Flow &Control, const Variations &Known, bool IsDealt,
                                       ScalarEvolution &Evolution, AAResults &Aliases) {
  auto Plan = std::make_unique<Tactics>(Records(Control, Known, Evolution, Aliases));
  for (const Step &S : Control.steps()) {
    if (S.Inner && suitsTurns(*S.Inner, Known, Evolution))
      Plan->InTurns.insert(S.Inner);
    for (Instruction &I : *S.Block) {
      Plan->DividesIndex |=
          (I.isIntDivRem() || I.getOpcode() == Instruction::And) && Known.of(I).IsGuess;
      if (!IsDealt && !S.Inner && S.Owner && leaps(I, *S.Owner->Inner, Known, Evolution))
        Plan->Prefetched.insert(&I);
    }
  }
  return Plan;
}

} // namespace kcc::detail::simd
