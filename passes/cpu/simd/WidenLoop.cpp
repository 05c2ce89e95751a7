// Steps are emitted one after another, each nested in its dominator and skipped if no lane comes
// to it. So definitions still dominate their uses, and only phis and masks need variables.
#include "passes/cpu/simd/WidenLoop.h"

#include "passes/cpu/simd/Agreement.h"
#include "passes/cpu/simd/Method.h"
#include "passes/cpu/simd/RowLoops.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Support/SaveAndRestore.h>

using namespace llvm;

namespace kcc::detail::simd {
namespace {

/// Who takes an edge: a mask, or an i1 that holds for all active lanes.
struct Takers {
  Value *Condition;
  bool isMask() const { return Condition->getType()->isVectorTy(); }
};

class LoopWidener {
public:
  LoopWidener(Gang &G, const Loop &Threads, const Flow &Control, ArrayRef<const Value *> Seeds)
      : G(G), B(G.B), Threads(Threads), Control(Control), Seeds(Seeds) {}

  SmallVector<AllocaInst *> run() {
    emit(Control.steps().front());
    return std::move(Variables);
  }

private:
  /// The variables that stand for the parts of a phi's Form.
  struct PhiVariables {
    AllocaInst *First = nullptr, *Vector = nullptr, *Holds = nullptr;
  };

  /// What the ends of the gang tell about who has come to a step. See Agreement.h.
  struct Agreed {
    AllocaInst *All = nullptr, *SomeMay = nullptr;
  };

  AllocaInst *newVariable(Value *Initial) {
    Variables.push_back(G.newLocal(Initial->getType()));
    B.CreateStore(Initial, Variables.back());
    return Variables.back();
  }

  Value *read(AllocaInst *Variable) {
    return Variable ? B.CreateLoad(Variable->getAllocatedType(), Variable) : nullptr;
  }

  AllocaInst *newArrivals(bool AsMask) {
    return newVariable(AsMask ? Constant::getNullValue(G.maskType()) : B.getFalse());
  }

  /// Runs before any edge into \p S.
  void prepare(const Step &S) {
    if (S.arrival() != Arrival::All)
      Arrivals[&S] = newArrivals(S.arrival() == Arrival::Some);
    if (S.arrival() == Arrival::Some && comesByPatterns(S))
      Agreements[&S] = {newVariable(B.getFalse()), newVariable(B.getFalse())};
    for (const PHINode &Merge : S.Block->phis()) {
      const Variation Own = G.Known.of(Merge);
      PhiVariables &Parts = Phis[&Merge];
      if (!Own.isVarying())
        Parts.First = newVariable(PoisonValue::get(Merge.getType()));
      if (Own.isVarying() || Own.IsGuess)
        Parts.Vector = newVariable(PoisonValue::get(G.widen(Merge.getType())));
      if (Own.IsGuess)
        Parts.Holds = newVariable(B.getFalse());
    }
  }

  /// A jump round a few harmless instructions would cost more than they do.
  bool mayRunWithNoLane(const Step &S) const {
    constexpr size_t Few = 6;
    return S.arrival() == Arrival::Some && !S.Inner && S.Dominated.empty() &&
           S.Block->size() <= Few && S.Block->getSingleSuccessor() &&
           all_of(drop_end(*S.Block), [&](const Instruction &I) {
             return G.Known.of(I).isVarying() && !convertsLongIndex(I, G.Known) &&
                    !I.isIntDivRem() &&
                    (isa<PHINode>(I) ||
                     (!isa<CallInst, LoadInst>(I) && isSafeToSpeculativelyExecute(&I)));
           });
  }

  /// Whether the step and all that it dominates are small, and have accesses that masks slow down.
  bool gainsFromAllLanes(const Step &Root) const {
    constexpr size_t MaxInstructions = 200;
    const auto IsMasked = [&](Instruction &I) {
      return isa<LoadInst, StoreInst>(I) && methodOf(I, G.Known) != Method::Once;
    };
    size_t Size = 0;
    bool Gains = false;
    for (SmallVector<std::pair<const Step *, bool>> Pending{{&Root, true}}; !Pending.empty();) {
      const auto [S, HasAllLanes] = Pending.pop_back_val();
      for (const Step *Next : S->Dominated)
        Pending.emplace_back(Next, HasAllLanes);
      if (S->Inner) {
        Pending.emplace_back(S->Body, HasAllLanes && !S->Splits);
      } else {
        Size += S->Block->size();
        Gains |= HasAllLanes && any_of(*S->Block, IsMasked);
      }
    }
    return Gains && Size <= MaxInstructions;
  }

  void emitIf(Value *Condition, function_ref<void()> Then, function_ref<void()> Else = {}) {
    if (Condition == B.getTrue())
      return Then();
    BasicBlock *Yes = G.newBlock(""), *No = G.newBlock(""), *After = Else ? G.newBlock("") : No;
    B.CreateCondBr(Condition, Yes, No);
    for (const auto &[Block, Emit] : {std::pair(Yes, Then), std::pair(No, Else)})
      if (Emit) {
        B.SetInsertPoint(Block);
        Emit();
        B.CreateBr(After);
      }
    B.SetInsertPoint(After);
  }

  void emit(const Step &S) {
    if (S.arrival() == Arrival::All)
      return emitFrom(S, G.Active);
    Value *Arrived = read(Arrivals[&S]);
    if (S.arrival() == Arrival::AllOrNone)
      return emitIf(Arrived, [&] { emitFrom(S, G.Active); });
    if (mayRunWithNoLane(S))
      return emitFrom(S, Arrived);
    const Agreed Quick = Agreements.lookup(&S);
    const auto Masked = [&] {
      emitIf(Quick.SomeMay ? read(Quick.SomeMay) : B.getTrue(),
             [&] { emitIf(G.any(Arrived), [&] { emitFrom(S, Arrived); }); });
    };
    if (G.Active || !gainsFromAllLanes(S))
      return Masked();
    emitIf(Quick.All ? read(Quick.All) : G.all(Arrived), [&] { emitFrom(S, nullptr); }, Masked);
  }

  /// Whether lanes part on the way from the step's dominator only by tests of their indices.
  bool comesByPatterns(const Step &S) const {
    return all_of(S.Before, [&](const Step *From) {
      const auto *Branch = dyn_cast<BranchInst>(From->Block->getTerminator());
      return !From->Inner && From->keepsLanesOf(S.Dominator) &&
             (!From->Splits || (Branch && followsPatterns(*Branch->getCondition(), G.Known)));
    });
  }

  /// For such a test, an i1 that is true only if all lanes take the edge, or with \p Take false if
  /// none does.
  Value *allTake(const BasicBlock &From, const BasicBlock &To, bool Take) {
    const auto &Branch = *cast<BranchInst>(From.getTerminator());
    return allAgree(G, *Branch.getCondition(), (Branch.getSuccessor(0) == &To) == Take);
  }

  void emitFrom(const Step &S, Value *Lanes) {
    const SaveAndRestore Scope(G.Active, Lanes);
    for (const Step *Next : S.Dominated)
      prepare(*Next);
    if (S.Inner)
      emitLoop(S);
    else
      emitBlock(*S.Block);
    for (const Step *Next : S.Dominated)
      emit(*Next);
  }

  /// A loop that parts the lanes runs without masks until the first lane leaves. Gives the rest.
  Value *emitWhileAllGoOn(const Step &S) {
    BasicBlock *Header = G.newBlock("together"), *After = G.newBlock("");
    B.SetInsertPoint(B.CreateBr(Header)->getSuccessor(0));
    AllocaInst *Continuing = Arrivals[S.Body] = newArrivals(/*AsMask=*/true);
    emit(*S.Body);
    Value *Again = read(Continuing);
    // All lanes come to such a latch, so its values are at hand.
    const BasicBlock &Latch = *S.Inner->getLoopLatch();
    const auto *Repeat = dyn_cast<BranchInst>(Latch.getTerminator());
    bool IsQuick = Repeat && S.Inner->getExitingBlock() == &Latch &&
                   followsPatterns(*Repeat->getCondition(), G.Known);
    for (const Step *Part = &Control.stepOf(Latch); Part; Part = Part->Dominator)
      IsQuick &= Part->arrival() == Arrival::All;
    B.CreateCondBr(IsQuick ? allTake(Latch, *S.Block, true) : G.all(Again), Header, After);
    B.SetInsertPoint(After);
    return Again;
  }

  void emitLoop(const Step &S) {
    if (G.Plan.InTurns.contains(S.Inner)) {
      runInTurns(G, *S.Inner);
      return emitEdge(*S.Inner->getExitingBlock(), *S.Inner->getExitBlock(), {B.getTrue()});
    }
    if (!S.Splits || G.Active || !S.Inner->isInnermost() || !gainsFromAllLanes(*S.Body))
      return emitLoopFor(S, G.Active);
    Value *Left = emitWhileAllGoOn(S);
    emitIf(G.any(Left), [&] { emitLoopFor(S, Left); });
  }

  void emitLoopFor(const Step &S, Value *Lanes) {
    const SaveAndRestore Scope(G.Active, Lanes);
    AllocaInst *Running = S.Splits ? newVariable(G.activeMask()) : nullptr;
    BasicBlock *Header = G.newBlock("loop");
    B.CreateBr(Header);
    B.SetInsertPoint(Header);
    if (Running)
      G.Active = read(Running);
    AllocaInst *Continuing = Arrivals[S.Body] = newArrivals(S.Splits);
    emit(*S.Body);
    Value *Again = read(Continuing);
    if (Running)
      B.CreateStore(Again, Running);
    BasicBlock *After = G.newBlock("");
    B.CreateCondBr(anyOf({Again}), Header, After);
    B.SetInsertPoint(After);
  }

  void emitBlock(BasicBlock &Block) {
    const bool IsLatch = &Block == Threads.getLoopLatch();
    for (Instruction &I : Block) {
      if (I.getDebugLoc())
        B.SetCurrentDebugLocation(I.getDebugLoc());
      if (is_contained(Seeds, &I) || I.isTerminator())
        continue;
      if (const auto *Merge = dyn_cast<PHINode>(&I)) {
        const PhiVariables Parts = Phis.at(Merge);
        G.define(I, {read(Parts.First), read(Parts.Vector), read(Parts.Holds)});
      } else {
        widenInstruction(G, I);
      }
    }
    if (IsLatch)
      return;
    const SmallSetVector<BasicBlock *, 4> Targets(succ_begin(&Block), succ_end(&Block));
    for (BasicBlock *Target : Targets)
      if (!Threads.contains(Target) && !isa<UnreachableInst>(Target->front()))
        emitFailure(Block, *Target);
    const bool HasOneWayOn =
        count_if(Targets, [&](const BasicBlock *Target) { return Threads.contains(Target); }) == 1;
    for (BasicBlock *Target : Targets)
      if (Threads.contains(Target))
        emitEdge(Block, *Target, HasOneWayOn ? Takers{B.getTrue()} : takers(Block, *Target));
  }

  Takers takers(BasicBlock &From, const BasicBlock &To) {
    Value *Scalar = From.getTerminator()->getOperand(0);
    const bool IsUniform = G.Known.of(*Scalar).isUniform();
    Value *Tested = IsUniform ? G.first(Scalar) : G.vector(Scalar);
    Value *Taken = nullptr;
    if (const auto *Switch = dyn_cast<SwitchInst>(From.getTerminator())) {
      const bool IsDefault = Switch->getDefaultDest() == &To;
      Taken = ConstantInt::getFalse(CmpInst::makeCmpResultType(Tested->getType()));
      for (const auto &Case : Switch->cases())
        if ((Case.getCaseSuccessor() == &To) != IsDefault)
          Taken =
              B.CreateOr(B.CreateICmpEQ(Tested, ConstantInt::get(Tested->getType(),
                                                                 Case.getCaseValue()->getValue())),
                         Taken);
      Taken = IsDefault ? B.CreateNot(Taken) : Taken;
    } else {
      Taken = From.getTerminator()->getSuccessor(0) == &To ? Tested : B.CreateNot(Tested);
    }
    return {IsUniform ? Taken : G.where(Taken)};
  }

  Value *anyOf(Takers Who) { return Who.isMask() ? G.any(Who.Condition) : Who.Condition; }

  Value *maskOf(Takers Who) {
    if (Who.isMask())
      return Who.Condition;
    return B.CreateSelect(Who.Condition, G.activeMask(), Constant::getNullValue(G.maskType()));
  }

  /// The first lane that fails goes on in the scalar code, which never comes back.
  void emitFailure(BasicBlock &From, BasicBlock &To) {
    const Takers Who = takers(From, To);
    BasicBlock *Fails = G.newBlock("fails"), *GoesOn = G.newBlock("");
    B.CreateCondBr(anyOf(Who), Fails, GoesOn,
                   MDBuilder(B.getContext()).createUnlikelyBranchWeights());
    B.SetInsertPoint(Fails);
    Value *Lane = G.firstLane(maskOf(Who));
    G.enterLane(Lane);
    for (PHINode &Merge : To.phis())
      Merge.addIncoming(G.lane(Merge.getIncomingValueForBlock(&From), Lane), Fails);
    B.CreateBr(&To);
    B.SetInsertPoint(GoesOn);
  }

  void emitEdge(const BasicBlock &From, BasicBlock &To, Takers Who) {
    const bool GoesBack = Control.stepOf(To).Order <= Control.stepOf(From).Order;
    const Step &Target = GoesBack ? Control.stepOf(To) : Control.entryOf(To);
    if (AllocaInst *Arrived = Arrivals.lookup(&Target)) {
      Value *Coming = Arrived->getAllocatedType()->isVectorTy() ? maskOf(Who) : anyOf(Who);
      B.CreateStore(B.CreateOr(Coming, read(Arrived)), Arrived);
    }
    if (const auto [All, SomeMay] = Agreements.lookup(&Target); All) {
      const bool Parts = Who.isMask();
      B.CreateStore(B.CreateOr(Parts ? allTake(From, To, true) : Who.Condition, read(All)), All);
      B.CreateStore(
          B.CreateOr(Parts ? B.CreateNot(allTake(From, To, false)) : Who.Condition, read(SomeMay)),
          SomeMay);
    }
    if (!To.phis().empty())
      emitIf(Who.isMask() ? B.getTrue() : Who.Condition, [&] { assignPhis(From, To); });
  }

  /// For all active lanes. One that takes another edge either comes to \p To later, which assigns
  /// again, or never does.
  void assignPhis(const BasicBlock &From, const BasicBlock &To) {
    for (const PHINode &Merge : To.phis()) {
      Value *Incoming = Merge.getIncomingValueForBlock(&From);
      if (isa<PoisonValue>(Incoming))
        continue;
      const bool Blends = G.Active && G.Known.blends(Merge);
      const auto Assign = [&](AllocaInst *Variable, Value *New) {
        B.CreateStore(Blends ? B.CreateSelect(G.Active, New, read(Variable)) : New, Variable);
      };
      const PhiVariables Parts = Phis.at(&Merge);
      if (Parts.First)
        Assign(Parts.First, G.first(Incoming));
      if (Parts.Vector)
        Assign(Parts.Vector, G.vector(Incoming));
      if (Parts.Holds)
        Assign(Parts.Holds, G.holds(Incoming));
    }
  }

  Gang &G;
  IRBuilder<> &B;
  const Loop &Threads;
  const Flow &Control;
  ArrayRef<const Value *> Seeds;
  /// For a step, who has come to it so far. For a loop's first step, who goes round again.
  DenseMap<const Step *, AllocaInst *> Arrivals;
  DenseMap<const Step *, Agreed> Agreements;
  DenseMap<const PHINode *, PhiVariables> Phis;
  SmallVector<AllocaInst *> Variables;
};

} // namespace

SmallVector<AllocaInst *> widenLoopBody(Gang &G, const Loop &Threads, const Flow &Control,
                                        ArrayRef<const Value *> Seeds) {
  return LoopWidener(G, Threads, Control, Seeds).run();
}

} // namespace kcc::detail::simd
