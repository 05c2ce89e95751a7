#include "passes/gpu/LocalArrays.h"

#include "passes/support/Optimiser.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/CaptureTracking.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/UnrollLoop.h>

using namespace llvm;

namespace kcc::detail {
namespace {

/// Half of the registers that a thread can have.
constexpr uint64_t MostBytes = 512;
/// In the unrolled loops of one array. Compile time grows faster than this does.
constexpr double MostInstructions = 12'000;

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
  ArrayRef<const Loop *> toUnroll(const LoopInfo &Nest, ScalarEvolution &Evolution) const {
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
                                         ScalarEvolution &Evolution) {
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
    Chosen.insert_range(Each.toUnroll(Nest, Evolution));
  return Chosen;
}

/// Gives whether it unrolled any.
bool unrollChosenLoops(Function &Thread, FunctionAnalysisManager &Analyses) {
  LoopInfo &Nest = Analyses.getResult<LoopAnalysis>(Thread);
  ScalarEvolution &Evolution = Analyses.getResult<ScalarEvolutionAnalysis>(Thread);
  const auto Chosen = chooseLoops(Thread, Nest, Evolution);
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

bool choosesVariableToStore(const PHINode &Choice) {
  constexpr unsigned MostVariables = 32;
  const auto *First = dyn_cast<AllocaInst>(Choice.getIncomingValue(0));
  const auto IsAlike = [&](const Value *V) {
    const auto *Variable = dyn_cast<AllocaInst>(V);
    return Variable && Variable->isStaticAlloca() && !Variable->isArrayAllocation() &&
           Variable->getAllocatedType() == First->getAllocatedType() &&
           !PointerMayBeCaptured(Variable, /*ReturnCaptures=*/true);
  };
  const auto StoresWhole = [&](const User *U) {
    const auto *Store = dyn_cast<StoreInst>(U);
    return Store && Store->isSimple() && Store->getValueOperand() != &Choice &&
           Store->getValueOperand()->getType() == First->getAllocatedType();
  };
  return First && Choice.getNumIncomingValues() <= MostVariables &&
         all_of(Choice.incoming_values(), IsAlike) && all_of(Choice.users(), StoresWhole);
}

void spreadStoresOf(PHINode &Choice) {
  const SmallSetVector<Value *, 8> Variables(from_range, Choice.incoming_values());
  IRBuilder<> B(&Choice);
  PHINode *Number = B.CreatePHI(B.getInt32Ty(), Choice.getNumIncomingValues());
  for (const auto &[Variable, From] : zip_equal(Choice.incoming_values(), Choice.blocks()))
    Number->addIncoming(B.getInt32(find(Variables, Variable) - Variables.begin()), From);
  for (User *Store : make_early_inc_range(Choice.users())) {
    B.SetInsertPoint(cast<Instruction>(Store));
    Value *New = Store->getOperand(0);
    for (const auto &[Index, Variable] : enumerate(Variables)) {
      Value *Old = B.CreateLoad(New->getType(), Variable);
      B.CreateStore(B.CreateSelect(B.CreateICmpEQ(Number, B.getInt32(Index)), New, Old), Variable);
    }
    cast<Instruction>(Store)->eraseFromParent();
  }
  Choice.eraseFromParent();
}

} // namespace

void spreadChosenStores(Function &F) {
  SmallVector<PHINode *> Choices;
  for (BasicBlock &Block : F)
    for (PHINode &Choice : Block.phis())
      if (choosesVariableToStore(Choice))
        Choices.push_back(&Choice);
  for (PHINode *Choice : Choices)
    spreadStoresOf(*Choice);
  if (!Choices.empty())
    Optimiser().run("sroa,instcombine<no-verify-fixpoint>", F);
}

void unrollOverLocalArrays(Function &Thread) {
  if (none_of(Thread.getEntryBlock(), isSmallArray))
    return;
  Optimiser Opt;
  Opt.run("loop-simplify,lcssa", Thread);
  if (unrollChosenLoops(Thread, Opt.functionAnalyses()))
    Opt.run("instsimplify,simplifycfg,sroa", Thread);
  // The later passes know a grid loop in the form that these leave.
  Opt.run("instcombine<no-verify-fixpoint>,simplifycfg", Thread);
}

} // namespace kcc::detail
