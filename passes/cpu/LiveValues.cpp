#include "passes/cpu/LiveValues.h"

#include "passes/common/Waits.h"
#include "passes/cpu/Exchanges.h"
#include "passes/cpu/WarpUniformity.h"
#include "passes/ir/Primitives.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

using namespace llvm;

namespace kcc::detail {
namespace {

BasicBlock *blockThatNeeds(const Use &U) {
  if (const auto *Merge = dyn_cast<PHINode>(U.getUser()))
    return Merge->getIncomingBlock(U);
  return cast<Instruction>(U.getUser())->getParent();
}

SmallVector<CallInst *> waitsCrossedBy(const Instruction &Definition, ArrayRef<CallInst *> Waits) {
  SmallSetVector<const BasicBlock *, 16> LiveIn;
  for (const Use &U : Definition.uses())
    if (blockThatNeeds(U) != Definition.getParent())
      LiveIn.insert(blockThatNeeds(U));
  for (size_t Next = 0; Next < LiveIn.size(); ++Next)
    for (const BasicBlock *Predecessor : predecessors(LiveIn[Next]))
      if (Predecessor != Definition.getParent())
        LiveIn.insert(Predecessor);
  SmallVector<CallInst *> Crossed;
  copy_if(Waits, std::back_inserter(Crossed),
          [&](CallInst *Wait) { return LiveIn.contains(Wait->getParent()->getSingleSuccessor()); });
  return Crossed;
}

SmallVector<Instruction *> valuesThatCross(Function &Thread, ArrayRef<CallInst *> Waits) {
  SmallVector<Instruction *> Values;
  for (Instruction &I : instructions(Thread))
    if (!isa<AllocaInst>(I) && !waitsCrossedBy(I, Waits).empty())
      Values.push_back(&I);
  return Values;
}

class Recomputer {
public:
  explicit Recomputer(Divergence &Varying) : Varying(Varying) {}

  void recomputeAtUses(Instruction &Definition) {
    int Budget = MaxInstructions;
    if (!isRepeated(Definition) || !isCheap(Definition, Budget))
      return;
    for (Use &U : make_early_inc_range(Definition.uses()))
      if (BasicBlock *Block = blockThatNeeds(U); Block != Definition.getParent())
        U.set(copyInto(*Block, Definition));
  }

private:
  static constexpr int MaxInstructions = 32;

  static bool isQuery(const Instruction &I) {
    return has(primitiveOf(I), trait::Pure) && all_of(cast<CallInst>(I).args(), IsaPred<Constant>);
  }

  /// Nothing writes the argument block.
  static bool readsArgument(const Instruction &I) {
    return isa<LoadInst>(I) && isa<Argument>(I.getOperand(0)->stripInBoundsConstantOffsets());
  }

  /// Anything else is left where it is: one variable holds a uniform value for the whole block.
  bool isRepeated(const Value &V) const {
    const auto *I = dyn_cast<Instruction>(&V);
    return I && !isa<AllocaInst>(I) &&
           (Varying.varies(*I) || isQuery(*I) || readsArgument(*I) || isa<GetElementPtrInst>(I));
  }

  bool isCheap(const Instruction &I, int &Budget) const {
    const bool IsArithmetic =
        isa<BinaryOperator, CastInst, CmpInst, SelectInst, GetElementPtrInst, MinMaxIntrinsic>(I) &&
        I.getType()->isIntOrPtrTy();
    --Budget;
    return Budget >= 0 && (IsArithmetic || isQuery(I) || readsArgument(I)) &&
           all_of(I.operands(), [&](const Value *V) {
             return !isRepeated(*V) || isCheap(*cast<Instruction>(V), Budget);
           });
  }

  Instruction *copyInto(BasicBlock &Block, Instruction &Original) {
    if (Instruction *Known = Copies.lookup({&Block, &Original}))
      return Known;
    Instruction *Copy = Original.clone();
    BasicBlock::iterator Place = Block.getFirstInsertionPt();
    for (Use &Operand : Copy->operands())
      if (isRepeated(*Operand)) {
        Instruction *Input = copyInto(Block, *cast<Instruction>(Operand));
        Operand.set(Input);
        if (!Input->comesBefore(&*Place))
          Place = std::next(Input->getIterator());
      }
    Copy->insertBefore(Place);
    if (Varying.varies(Original))
      Varying.addSeed(*Copy);
    return Copies[{&Block, &Original}] = Copy;
  }

  Divergence &Varying;
  DenseMap<std::pair<BasicBlock *, Instruction *>, Instruction *> Copies;
};

/// Whether a wait can come between the start and the end of the variable's lifetime.
bool outlivesWait(const AllocaInst &Variable, ArrayRef<CallInst *> Waits) {
  SmallSetVector<const Instruction *, 16> Resumptions;
  for (const User *U : Variable.users())
    if (isa<LifetimeIntrinsic>(U) &&
        cast<IntrinsicInst>(U)->getIntrinsicID() == Intrinsic::lifetime_start)
      Resumptions.insert(cast<Instruction>(U));
  const auto EndsLifetime = [&](const Instruction &I) {
    const auto *Marker = dyn_cast<LifetimeIntrinsic>(&I);
    return Marker && Marker->getIntrinsicID() == Intrinsic::lifetime_end &&
           Marker->getArgOperand(0) == &Variable;
  };
  for (size_t Next = 0; Next < Resumptions.size(); ++Next)
    for (const Instruction *I = Resumptions[Next]; I && !EndsLifetime(*I); I = I->getNextNode()) {
      if (is_contained(Waits, I))
        return true;
      if (I->isTerminator())
        for (const BasicBlock *Successor : successors(I))
          Resumptions.insert(&Successor->front());
    }
  return Resumptions.empty();
}

/// Lanes have their own copies of a variable in each region, so an address that was worked out
/// before a wait would be of the wrong one.
bool addressCrossesWait(const AllocaInst &Variable, ArrayRef<CallInst *> Waits) {
  SmallSetVector<const Instruction *, 16> Derived;
  Derived.insert(&Variable);
  for (size_t Next = 0; Next < Derived.size(); ++Next)
    for (const User *U : Derived[Next]->users())
      if (!isa<LoadInst, CmpInst>(U) && !U->getType()->isVoidTy())
        Derived.insert(cast<Instruction>(U));
  return any_of(drop_begin(Derived),
                [&](const Instruction *I) { return !waitsCrossedBy(*I, Waits).empty(); });
}

struct Crossing {
  Instruction *Value;
  SmallVector<CallInst *> Waits;
  bool Varies;
  bool IsOfOneWarp;

  /// A vector of conditions is a vector of words.
  Type *storedType() const {
    Type *Own = Value->getType();
    return Varies && Own->isIntegerTy(1) ? Own->getWithNewBitWidth(32) : Own;
  }
};

/// For each per-thread slot, the waits at which it holds a value.
using Occupancy = MapVector<AllocaInst *, SmallVector<CallInst *>>;

/// A sum that a loop carries from wait to wait then stays where it is.
AllocaInst *freeSlotFor(const Crossing &C, const Occupancy &Occupied, const Cuts &Regions) {
  for (const auto &[Slot, Waits] : Occupied)
    if (is_contained(Regions.PerLane, Slot) == C.IsOfOneWarp &&
        Slot->getAllocatedType() == C.storedType() &&
        none_of(Waits, [&](CallInst *Wait) { return is_contained(C.Waits, Wait); }))
      return Slot;
  return nullptr;
}

std::vector<Crossing> findCrossings(Function &Thread, const Divergence &Varying,
                                    const Cuts &Regions) {
  std::optional<GoalFlow> ToAnyWait;
  std::optional<Divergence> InWarp;
  if (Regions.Warps == WarpOrder::OneByOne)
    InWarp.emplace(divergenceInWarp(Thread, ToAnyWait.emplace(flowTo(Thread, Regions.Waits)),
                                    Races::Tolerated));
  std::vector<Crossing> Crossings;
  for (Instruction *Value : valuesThatCross(Thread, Regions.Waits)) {
    Crossing Own{Value, {}, true, false}, Common{Value, {}, false, false},
        OfWarp{Value, {}, InWarp && InWarp->varies(*Value), true};
    for (CallInst *Wait : waitsCrossedBy(*Value, Regions.Waits)) {
      // Warps that take turns may be in different iterations of a loop, except at a block's wait.
      const bool IsOwn =
          Varying.varies(*Value) || (Regions.Warps == WarpOrder::InTurns && !isWaitOfBlock(*Wait));
      (isWaitOfOneWarp(*Wait, Regions) ? OfWarp : IsOwn ? Own : Common).Waits.push_back(Wait);
    }
    for (const Crossing &Part : {Own, Common, OfWarp})
      if (!Part.Waits.empty())
        Crossings.push_back(Part);
  }
  return Crossings;
}

void removeDeadCode(Function &Thread) {
  SmallVector<WeakTrackingVH> Dead;
  for (Instruction &I : instructions(Thread))
    if (isInstructionTriviallyDead(&I))
      Dead.push_back(&I);
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Dead);
}

} // namespace

void preserveAcrossWaits(Function &Thread, Divergence &Varying, Cuts &Regions) {
  Recomputer Recompute(Varying);
  const SmallVector<Instruction *> Candidates = valuesThatCross(Thread, Regions.Waits);
  for (Instruction *Value : reverse(Candidates))
    Recompute.recomputeAtUses(*Value);
  removeDeadCode(Thread);

  for (Instruction &I : Thread.getEntryBlock())
    if (auto *Variable = dyn_cast<AllocaInst>(&I);
        Variable && !is_contained(Regions.Uniform, Variable) &&
        (outlivesWait(*Variable, Regions.Waits) || addressCrossesWait(*Variable, Regions.Waits)))
      Regions.PerThread.push_back(Variable);

  const std::vector<Crossing> Crossings = findCrossings(Thread, Varying, Regions);

  // Between waits the value stays in a register: it is saved just before each, and restored after.
  SmallVector<AllocaInst *> Registers;
  const Instruction *Demoted = nullptr;
  Occupancy Occupied;
  IRBuilder<> B(Thread.getContext());
  for (const Crossing &C : Crossings) {
    Type *Kind = C.Value->getType();
    // The lanes' analysis wants to know that a block's first index is a multiple of their number.
    const unsigned Zeros =
        C.Varies || !Kind->isIntegerTy()
            ? 0
            : computeKnownBits(C.Value, Thread.getDataLayout()).countMinTrailingZeros();
    if (std::exchange(Demoted, C.Value) != C.Value)
      Registers.push_back(DemoteRegToStack(*C.Value));
    AllocaInst *Register = Registers.back();
    B.SetInsertPoint(Register);
    AllocaInst *Slot = C.Varies ? freeSlotFor(C, Occupied, Regions) : nullptr;
    if (!Slot) {
      Slot = B.CreateAlloca(C.storedType(), nullptr, C.Value->getName() + ".slot");
      (C.Varies ? Regions.PerThread : Regions.Uniform).push_back(Slot);
      if (C.Varies)
        Regions.Saved.push_back(Slot);
      if (C.Varies && C.IsOfOneWarp)
        Regions.PerLane.push_back(Slot);
    }
    if (C.Varies)
      append_range(Occupied[Slot], C.Waits);
    for (CallInst *Wait : C.Waits) {
      B.SetInsertPoint(Wait);
      B.CreateStore(B.CreateSExtOrBitCast(B.CreateLoad(Kind, Register), C.storedType()), Slot);
      B.SetInsertPoint(Wait->getParent()->getSingleSuccessor()->begin());
      Value *Kept = B.CreateLoad(C.storedType(), Slot);
      if (C.storedType() != Kind)
        Kept = B.CreateIsNeg(Kept);
      if (Zeros != 0)
        Kept = B.CreateAnd(Kept, APInt::getBitsSetFrom(Kind->getIntegerBitWidth(), Zeros));
      B.CreateStore(Kept, Register);
    }
  }
  DominatorTree Dominators(Thread);
  PromoteMemToReg(Registers, Dominators);
}

} // namespace kcc::detail
