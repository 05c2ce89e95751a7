#include "passes/serial/CountedLoop.h"

#include "passes/ir/Primitives.h"
#include "passes/support/Functions.h"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

using namespace llvm;

namespace kcc::detail::serial {

bool SerialCode::alwaysRuns(const BasicBlock &Block, const Loop &L) const {
  const BasicBlock *Step = &Block;
  for (const Loop *Inner = Loops.getLoopFor(Step); L.contains(Inner);
       Step = Inner->getHeader(), Inner = Inner->getParentLoop())
    if (!Inner->getLoopLatch() || !Dominators.dominates(Step, Inner->getLoopLatch()))
      return false;
  return true;
}

Value *Induction::advance(IRBuilderBase &B, Value *Start, Value *Step, Value *Steps) {
  Value *Distance = B.CreateMul(Step, B.CreateZExtOrTrunc(Steps, Step->getType()));
  return Start->getType()->isPointerTy() ? B.CreatePtrAdd(Start, Distance)
                                         : B.CreateAdd(Start, Distance);
}

bool CountedLoop::isInduction(const Value &V) const {
  return any_of(Inductions, [&](const Induction &I) { return I.Phi == &V; });
}

SmallVector<BasicBlock *> failureFrom(BasicBlock &Start) {
  constexpr size_t MostBlocks = 8;
  SmallSetVector<BasicBlock *, MostBlocks> Blocks;
  Blocks.insert(&Start);
  bool Fails = false;
  for (size_t Next = 0; Next < Blocks.size(); ++Next) {
    const Instruction *End = Blocks[Next]->getTerminator();
    if (isa<ReturnInst>(End) || Blocks.size() > MostBlocks)
      return {};
    Fails |= isa<UnreachableInst>(End);
    Blocks.insert_range(successors(Blocks[Next]));
  }
  return Fails ? SmallVector<BasicBlock *>(Blocks.getArrayRef()) : SmallVector<BasicBlock *>();
}

SmallVector<Loop::Edge> normalExitsOf(const Loop &L) {
  SmallVector<Loop::Edge> Exits;
  L.getExitEdges(Exits);
  erase_if(Exits, [](const Loop::Edge &Way) { return !failureFrom(*Way.second).empty(); });
  return Exits;
}

bool isOnlyAHint(const Instruction &I) {
  return has(primitiveOf(I), trait::Marker) || isa<AssumeInst, NoAliasScopeDeclInst>(I) ||
         I.isLifetimeStartOrEnd();
}

/// The optimiser turns `i < (ok ? n : 0)` into `ok && i < n`, which ScalarEvolution cannot count.
static const SCEV *countWithFixedParts(Value *Test, bool ExitsIfTrue, const Loop &L,
                                       ScalarEvolution &Evolution) {
  using namespace PatternMatch;
  Value *Fixed = nullptr, *Rest = nullptr;
  if (ExitsIfTrue ? match(Test, m_LogicalOr(m_Value(Fixed), m_Value(Rest)))
                  : match(Test, m_LogicalAnd(m_Value(Fixed), m_Value(Rest))))
    if (!L.isLoopInvariant(Fixed))
      std::swap(Fixed, Rest);
  if (!Rest || !L.isLoopInvariant(Fixed))
    return Evolution.computeExitLimitFromCond(&L, Test, ExitsIfTrue, /*ControlsOnlyExit=*/false)
        .ExactNotTaken;
  const SCEV *Count = countWithFixedParts(Rest, ExitsIfTrue, L, Evolution);
  if (isa<SCEVCouldNotCompute>(Count))
    return Count;
  const SCEV *Stays = Evolution.getSCEV(Fixed);
  Stays = Evolution.getNoopOrSignExtend(ExitsIfTrue ? Evolution.getNotSCEV(Stays) : Stays,
                                        Count->getType());
  // Either part may be poison where the one before it ends the loop.
  return Fixed == cast<User>(Test)->getOperand(0)
             ? Evolution.getUMinExpr(Stays, Count, /*Sequential=*/true)
             : Evolution.getUMinExpr(Count, Stays, /*Sequential=*/true);
}

Expected<CountedLoop> countLoop(const SerialCode &Code, Loop &L, const Loop &Outermost) {
  const SmallVector<Loop::Edge> Exits = normalExitsOf(L);
  if (Exits.size() > 1)
    return obstacle("it can end early; visit every element, and keep the first index with 'min'");
  const auto Uncounted = [] {
    return obstacle("its number of iterations is not known when it starts; compute the bound "
                    "first, and count up to it");
  };
  auto *Exit = Exits.empty() ? nullptr : dyn_cast<BranchInst>(Exits[0].first->getTerminator());
  if (!Exit || !L.isLoopSimplifyForm() || Code.Loops.getLoopFor(Exit->getParent()) != &L)
    return Uncounted();

  ScalarEvolution &Evolution = Code.Evolution;
  Instruction *Ahead = Outermost.getLoopPreheader()->getTerminator();
  SCEVExpander Expander(Evolution, "loop", /*PreserveLCSSA=*/false);
  const auto Compute = [&](const SCEV *Formula) -> Value * {
    if (!Evolution.isLoopInvariant(Formula, &Outermost) ||
        !Expander.isSafeToExpandAt(Formula, Ahead))
      return nullptr;
    return Expander.expandCodeFor(Formula, Formula->getType(), Ahead);
  };
  Type *Wide = Type::getInt64Ty(Ahead->getContext());
  const SCEV *Taken = Evolution.getExitCount(&L, Exit->getParent());
  if (isa<SCEVCouldNotCompute>(Taken) &&
      Code.Dominators.dominates(Exit->getParent(), L.getLoopLatch()))
    Taken =
        countWithFixedParts(Exit->getCondition(), !L.contains(Exit->getSuccessor(0)), L, Evolution);
  if (isa<SCEVCouldNotCompute>(Taken) || Evolution.getTypeSizeInBits(Taken->getType()) > 64)
    return Uncounted();
  CountedLoop Result{&L, Exit, Compute(Evolution.getNoopOrZeroExtend(Taken, Wide)), {}};
  if (!Result.Count)
    return Uncounted();

  for (PHINode &Phi : L.getHeader()->phis()) {
    const auto *Growth = Evolution.isSCEVable(Phi.getType())
                             ? dyn_cast<SCEVAddRecExpr>(Evolution.getSCEV(&Phi))
                             : nullptr;
    if (Growth && Growth->getLoop() == &L && Growth->isAffine())
      if (Value *Step = Compute(Growth->getOperand(1)))
        Result.Inductions.push_back(
            {&Phi, Step, Growth->hasNoSignedWrap(), Growth->hasNoUnsignedWrap()});
  }
  return Result;
}

Promise promiseOf(const Loop &L, ScalarEvolution &Evolution) {
  Promise Found;
  Function *Exclusive = findPrimitive(*L.getHeader()->getModule(), Primitive::Exclusive);
  bool HasCriticalSection = false;
  for (BasicBlock *Block : L.blocks())
    for (const Instruction &I : *Block) {
      if (const auto *Call = dyn_cast<CallInst>(&I); Call && Exclusive && !HasCriticalSection)
        HasCriticalSection = Call->getCalledFunction()
                                 ? calleesOf(*Call->getCalledFunction()).contains(Exclusive)
                                 : calleesOf(*Block->getParent()).contains(Exclusive);
      if (primitiveOf(I) != Primitive::LoopStep)
        continue;
      // The counter ties the marker to its own loop, which the optimiser may have removed.
      const auto *Counter = dyn_cast<SCEVAddRecExpr>(Evolution.getSCEV(I.getOperand(0)));
      const auto *Given = dyn_cast<ConstantInt>(I.getOperand(1));
      if (Counter && Counter->getLoop() == &L && Given && L.isLoopInvariant(I.getOperand(2)))
        Found = {static_cast<Word>(Given->getZExtValue()), I.getOperand(2), &I};
    }
  if (HasCriticalSection && Found.isIndependent())
    Found.Given = Word::MayReorder;
  return Found;
}

std::string nameOf(const Value &Variable) {
  const StringRef Name = Variable.getName().split('.').first;
  return Name.empty() || Name.starts_with("__") || is_contained({"retval", "agg", "ref"}, Name)
             ? "a variable"
             : ("'" + Name + "'").str();
}

} // namespace kcc::detail::serial
