#include "passes/cpu/ThreadIndices.h"

#include "passes/ir/Primitives.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/ConstantRange.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/KnownBits.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace kcc::detail {
namespace {

constexpr unsigned LaneBits = 5;
constexpr uint32_t MostThreads = 1024;

/// An *index* is the thread's lane plus a multiple of 32, its *start*.
class LaneSeparator {
public:
  explicit LaneSeparator(Instruction &I, DenseMap<Value *, Value *> &Starts)
      : I(I), B(&I), Starts(Starts) {}

  /// Null unless the instruction gives an index.
  Value *start() {
    if (primitiveOf(I) == Primitive::ThreadIdx && match(I.getOperand(0), m_Zero()))
      return callPrimitive(B, Primitive::CpuWarpStart);
    Value *Index = nullptr, *Other = nullptr;
    if (isa<ZExtInst, SExtInst, TruncInst>(I) && Starts.contains(I.getOperand(0)) &&
        I.getType()->getIntegerBitWidth() > LaneBits)
      return B.CreateCast(cast<CastInst>(I).getOpcode(), Starts[I.getOperand(0)], I.getType());
    if (match(&I, m_AddLike(m_Value(), m_Value())) && split(Index, Other) && isMultiple(Other))
      return B.CreateAdd(Starts[Index], Other);
    return nullptr;
  }

  /// Null unless the instruction needs only the start of an index, or only its lane.
  Value *replacement() {
    Value *Index = nullptr, *Other = nullptr;
    const APInt *Number = nullptr;
    if (!isa<BinaryOperator, ICmpInst>(I) || !split(Index, Other))
      return nullptr;
    if (match(&I, m_And(m_Value(), m_APInt(Number))) && Number->ult(WarpSize))
      return B.CreateAnd(B.CreateZExtOrTrunc(callPrimitive(B, Primitive::CpuLane), I.getType()),
                         Other);
    if (!ignoresLane(Index, Other))
      return nullptr;
    Instruction *Copy = B.Insert(I.clone());
    Copy->dropPoisonGeneratingFlags();
    Copy->replaceUsesOfWith(Index, Starts[Index]);
    return Copy;
  }

private:
  bool split(Value *&Index, Value *&Other) const {
    Index = I.getOperand(0), Other = I.getOperand(1);
    if (!Starts.contains(Index))
      std::swap(Index, Other);
    return Starts.contains(Index) && !Starts.contains(Other);
  }

  KnownBits bitsOf(Value *V) const { return computeKnownBits(V, I.getDataLayout()); }
  bool isMultiple(Value *V) const { return bitsOf(V).countMinTrailingZeros() >= LaneBits; }

  bool ignoresLane(Value *Index, Value *Other) const {
    const bool IsFirst = I.getOperand(0) == Index;
    if (const auto *Test = dyn_cast<ICmpInst>(&I)) {
      const auto Relation = IsFirst ? Test->getPredicate() : Test->getSwappedPredicate();
      return Test->isRelational() && (ICmpInst::isLT(Relation) || ICmpInst::isGE(Relation)
                                          ? isMultiple(Other)
                                          : bitsOf(Other).countMinTrailingOnes() >= LaneBits);
    }
    switch (I.getOpcode()) {
    case Instruction::And:
      return isMultiple(Other);
    case Instruction::UDiv:
      return IsFirst && isMultiple(Other);
    case Instruction::LShr:
    case Instruction::AShr:
      return IsFirst && bitsOf(Other).getMinValue().uge(LaneBits);
    default:
      return false;
    }
  }

  Instruction &I;
  IRBuilder<> B;
  DenseMap<Value *, Value *> &Starts;
};

Constant *valueInLane(Value &V, unsigned Lane, unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 8;
  if (primitiveOf(V) == Primitive::CpuLane)
    return ConstantInt::get(V.getType(), Lane);
  auto *I = dyn_cast<Instruction>(&V);
  if (!I || !isa<BinaryOperator, CastInst, ICmpInst, SelectInst>(I) || Depth == MaxDepth)
    return dyn_cast<ConstantInt>(&V);
  SmallVector<Constant *> Inputs;
  for (Value *Input : I->operands())
    if (!Inputs.emplace_back(valueInLane(*Input, Lane, Depth + 1)))
      return nullptr;
  return dyn_cast_or_null<ConstantInt>(ConstantFoldInstOperands(I, Inputs, I->getDataLayout()));
}

} // namespace

void boundPositions(Function &Thread, std::array<uint32_t, 3> FixedBlock, bool HasLikelyShape) {
  for (Instruction &I : instructions(Thread)) {
    const std::optional<Primitive> Asked = primitiveOf(I);
    const bool HasAxis = Asked == Primitive::ThreadIdx || Asked == Primitive::BlockDim ||
                         Asked == Primitive::BlockIdx;
    const auto *Axis = HasAxis ? dyn_cast<ConstantInt>(I.getOperand(0)) : nullptr;
    if (!Axis)
      continue;
    const uint32_t Extent = FixedBlock[Axis->getZExtValue()];
    const auto Bound = [&](uint32_t Least, uint32_t End) {
      cast<CallInst>(I).addRangeRetAttr({APInt(32, Least), APInt(32, End)});
    };
    if (Asked == Primitive::ThreadIdx)
      Bound(0, Extent != 0 ? Extent : MostThreads);
    else if (Asked == Primitive::BlockDim)
      Bound(1, MostThreads + 1);
    else if (HasLikelyShape && Axis->isZero())
      Bound(0, blocksWithIntIndices(Extent));
  }
}

void separateLanes(Function &Thread) {
  DenseMap<Value *, Value *> Starts;
  for (BasicBlock *Block : ReversePostOrderTraversal(&Thread))
    for (Instruction &I : make_early_inc_range(*Block)) {
      if (!I.getType()->isIntegerTy())
        continue;
      LaneSeparator Separator(I, Starts);
      if (Value *Start = Separator.start()) {
        Starts[&I] = Start;
      } else if (Value *New = Separator.replacement()) {
        I.replaceAllUsesWith(New);
        I.eraseFromParent();
      }
    }
}

Constant *valuesInLanes(Value &V) {
  SmallVector<Constant *, WarpSize> Values;
  for (const unsigned Lane : seq(WarpSize))
    if (!Values.emplace_back(valueInLane(V, Lane)))
      return nullptr;
  return ConstantVector::get(Values);
}

} // namespace kcc::detail
