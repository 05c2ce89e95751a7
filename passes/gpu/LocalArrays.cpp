#include "passes/gpu/LocalArrays.h"

#include "passes/common/SmallArrays.h"
#include "passes/support/Optimiser.h"

#include <llvm/Analysis/CaptureTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace kcc::detail {
namespace {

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
  // Compile time grows faster than this does.
  constexpr double MostInstructions = 12'000;
  if (!hasSmallArray(Thread))
    return;
  unrollOverSmallArrays(Thread, MostInstructions);
  // The later passes know a grid loop in the form that these leave.
  Optimiser().run("instcombine<no-verify-fixpoint>,simplifycfg", Thread);
}

} // namespace kcc::detail
