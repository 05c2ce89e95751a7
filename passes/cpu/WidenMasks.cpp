#include "passes/cpu/WidenMasks.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace kcc::detail {
namespace {

bool isMask(const Value &V) {
  const auto *Vector = dyn_cast<FixedVectorType>(V.getType());
  return Vector && Vector->getElementType()->isIntegerTy(1) &&
         is_contained({4U, 8U, 16U, 32U}, Vector->getNumElements());
}

bool combinesMasks(const Value &V) {
  const auto *I = dyn_cast<Instruction>(&V);
  return I && isMask(V) && (isa<PHINode, SelectInst, FreezeInst>(I) || I->isBitwiseLogicOp());
}

class MaskWidener {
public:
  /// Whether the mask, or one that it combines, comes from outside \p Block.
  bool comesFromAfar(const Value &Mask, const BasicBlock &Block) {
    const auto *I = dyn_cast<Instruction>(&Mask);
    if (!I || !isMask(Mask))
      return false;
    if (isa<PHINode>(I) || I->getParent() != &Block)
      return true;
    if (!IsFromAfar.contains(I)) {
      const bool Found = combinesMasks(Mask) && any_of(I->operands(), [&](const Value *Operand) {
                           return comesFromAfar(*Operand, Block);
                         });
      IsFromAfar[I] = Found;
    }
    return IsFromAfar[I];
  }

  Value *widen(Value *Mask) {
    if (Value *Known = Wide.lookup(Mask))
      return Known;
    Type *Lanes = Mask->getType()->getWithNewBitWidth(32);
    IRBuilder<> B(Mask->getContext());
    auto *I = dyn_cast<Instruction>(Mask);
    if (isa<Constant>(Mask))
      return B.CreateSExt(Mask, Lanes);
    if (!I) {
      B.SetInsertPointPastAllocas(cast<Argument>(Mask)->getParent());
      return Wide[Mask] = B.CreateSExt(Mask, Lanes);
    }
    if (auto *Merge = dyn_cast<PHINode>(I)) {
      B.SetInsertPoint(Merge);
      PHINode *New = B.CreatePHI(Lanes, Merge->getNumIncomingValues());
      Wide[Mask] = New;
      Unfilled.emplace_back(Merge, New);
      return New;
    }
    B.SetInsertPoint(I->getNextNode());
    Value *New = combinesMasks(*I) ? widenLogic(B, *I) : B.CreateSExt(Mask, Lanes);
    return Wide[Mask] = New;
  }

  void fillMerges() {
    while (!Unfilled.empty()) {
      const auto [Old, New] = Unfilled.pop_back_val();
      for (const Use &Incoming : Old->incoming_values())
        New->addIncoming(widen(Incoming), Old->getIncomingBlock(Incoming));
    }
  }

private:
  Value *widenLogic(IRBuilder<> &B, Instruction &I) {
    Value *First = I.getOperand(0);
    if (isa<FreezeInst>(I))
      return B.CreateFreeze(widen(First));
    Value *Second = widen(I.getOperand(1));
    if (const auto *Logic = dyn_cast<BinaryOperator>(&I))
      return B.CreateBinOp(Logic->getOpcode(), widen(First), Second);
    Value *Third = widen(I.getOperand(2));
    return B.CreateSelect(isMask(*First) ? B.CreateIsNeg(widen(First)) : First, Second, Third);
  }

  DenseMap<Value *, Value *> Wide;
  DenseMap<const Instruction *, bool> IsFromAfar;
  SmallVector<std::pair<PHINode *, PHINode *>> Unfilled;
};

/// Whether any or all lanes are set does not depend on their order, so the mask need not be packed.
void foldHalves(ICmpInst &Test, MaskWidener &Widener) {
  constexpr unsigned RegisterLanes = 8;
  Value *Mask = nullptr;
  const bool AsksAny = match(Test.getOperand(1), m_Zero());
  if (!Test.isEquality() || !(AsksAny || match(Test.getOperand(1), m_AllOnes())) ||
      !Test.getOperand(0)->getType()->isIntegerTy() ||
      !match(Test.getOperand(0), m_BitCast(m_Value(Mask))) || !isMask(*Mask))
    return;
  unsigned Lanes = Test.getOperand(0)->getType()->getIntegerBitWidth();
  const auto *Source = dyn_cast<CmpInst>(Mask);
  if (Lanes <= RegisterLanes ||
      (Source && Source->getOperand(0)->getType()->getScalarSizeInBits() < 32))
    return;
  Value *Folded = Widener.widen(Mask);
  IRBuilder<> B(&Test);
  while (Lanes > RegisterLanes) {
    Lanes /= 2;
    Value *Low = B.CreateShuffleVector(Folded, createSequentialMask(0, Lanes, 0));
    Value *High = B.CreateShuffleVector(Folded, createSequentialMask(Lanes, Lanes, 0));
    Folded = AsksAny ? B.CreateOr(Low, High) : B.CreateAnd(Low, High);
  }
  Test.setOperand(0, B.CreateBitCast(B.CreateIsNeg(Folded), B.getInt8Ty()));
  Test.setOperand(1, B.getInt8(AsksAny ? 0 : UINT8_MAX));
  Test.setSameSign(false);
}

} // namespace

void widenMasks(Function &F) {
  if (none_of(instructions(F), isMask))
    return;
  removeUnreachableBlocks(F); // Only there can a value be its own operand.
  MaskWidener Widener;
  SmallVector<Use *> Uses;
  for (Instruction &I : instructions(F))
    for (Use &Operand : I.operands())
      if (!combinesMasks(I) && Widener.comesFromAfar(*Operand, *I.getParent()))
        Uses.push_back(&Operand);
  for (Instruction &I : instructions(F))
    if (auto *Test = dyn_cast<ICmpInst>(&I))
      foldHalves(*Test, Widener);
  for (Use *Operand : Uses) {
    Value *Wide = Widener.widen(*Operand);
    Operand->set(IRBuilder<>(cast<Instruction>(Operand->getUser())).CreateIsNeg(Wide));
  }
  Widener.fillMerges();
}

} // namespace kcc::detail
