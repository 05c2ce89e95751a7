#include "passes/common/SmallArrays.h"

#include "passes/support/Optimiser.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/UnrollLoop.h>

using namespace llvm;

namespace kcc::detail {
namespace {

/// Half of the registers that a GPU's thread can have.
constexpr uint64_t MostBytes = 512;

bool isSmallArray(const Value &V) {
  const auto *Local = dyn_cast<AllocaInst>(&V);
  const auto Bytes = Local ? Local->getAllocationSize(Local->getDataLayout()) : std::nullopt;
  return Bytes && *Bytes <= MostBytes;
}

/// The loops that must go before every index of one array is a constant.
class Obstacles {
public:
  void add(const SCEV *Index, const Instruction &Access) {
    CanGo &= !SCEVExprContains(Index, [&](const SCEV *Part) {
      const auto *Counter = dyn_cast<SCEVAddRecExpr>(Part);
      if (Counter)
        Loops.insert(Counter->getLoop());
      return Counter ? !Counter->getLoop()->contains(&Access) : isa<SCEVUnknown>(Part);
    });
  }

  /// Empty unless all can go. A loop of varying length keeps a test in each copy of its body.
  ArrayRef<const Loop *> toUnroll(const LoopInfo &Nest, ScalarEvolution &Evolution,
                                  double MostInstructions) const {
    const auto MayUnroll = [&](const Loop *L) {
      return hasUnrollTransformation(L) == TM_Unspecified &&
             Evolution.getSmallConstantMaxTripCount(L) != 0;
    };
    if (!CanGo || Loops.empty() || !all_of(Loops, MayUnroll))
      return {};
    double Instructions = 0;
    for (const BasicBlock &Block : *Loops.front()->getHeader()->getParent()) {
      double Copies = 1;
      for (const Loop *L = Nest.getLoopFor(&Block); L; L = L->getParentLoop())
        Copies *= Loops.contains(L) ? Evolution.getSmallConstantMaxTripCount(L) : 1;
      Instructions += (Copies - 1) * static_cast<double>(Block.sizeWithoutDebug());
    }
    return Instructions <= MostInstructions ? Loops.getArrayRef() : ArrayRef<const Loop *>();
  }

private:
  SmallSetVector<const Loop *, 4> Loops;
  bool CanGo = true;
};

SmallPtrSet<const Loop *, 8> chooseLoops(Function &Thread, const LoopInfo &Nest,
                                         ScalarEvolution &Evolution, double MostInstructions) {
  MapVector<const Value *, Obstacles> Arrays;
  for (Instruction &I : instructions(Thread))
    if (Value *Address = getLoadStorePointerOperand(&I)) {
      const SCEV *Place = Evolution.getSCEVAtScope(Address, Nest.getLoopFor(I.getParent()));
      if (const auto *Base = dyn_cast<SCEVUnknown>(Evolution.getPointerBase(Place));
          Base && isSmallArray(*Base->getValue()))
        Arrays[Base->getValue()].add(Evolution.removePointerBase(Place), I);
    }
  SmallPtrSet<const Loop *, 8> Chosen;
  for (const Obstacles &Each : make_second_range(Arrays))
    Chosen.insert_range(Each.toUnroll(Nest, Evolution, MostInstructions));
  return Chosen;
}

/// Gives whether it unrolled any.
bool unrollChosenLoops(Function &Thread, FunctionAnalysisManager &Analyses,
                       double MostInstructions) {
  LoopInfo &Nest = Analyses.getResult<LoopAnalysis>(Thread);
  ScalarEvolution &Evolution = Analyses.getResult<ScalarEvolutionAnalysis>(Thread);
  const auto Chosen = chooseLoops(Thread, Nest, Evolution, MostInstructions);
  const auto OutermostFirst = Nest.getLoopsInPreorder();
  for (Loop *L : reverse(OutermostFirst)) {
    UnrollLoopOptions Wholly{};
    Wholly.Count = Chosen.contains(L) ? Evolution.getSmallConstantMaxTripCount(L) : 0;
    if (Wholly.Count != 0)
      UnrollLoop(L, Wholly, &Nest, &Evolution, &Analyses.getResult<DominatorTreeAnalysis>(Thread),
                 &Analyses.getResult<AssumptionAnalysis>(Thread),
                 &Analyses.getResult<TargetIRAnalysis>(Thread), nullptr, /*PreserveLCSSA=*/true);
  }
  Analyses.clear();
  return !Chosen.empty();
}

} // namespace

bool hasSmallArray(const Function &Thread) { return any_of(Thread.getEntryBlock(), isSmallArray); }

bool unrollOverSmallArrays(Function &Thread, double MostInstructions) {
  Optimiser Opt;
  Opt.run("loop-simplify,lcssa", Thread);
  if (!unrollChosenLoops(Thread, Opt.functionAnalyses(), MostInstructions))
    return false;
  Opt.run("instsimplify,simplifycfg,sroa", Thread);
  return true;
}

} // namespace kcc::detail
