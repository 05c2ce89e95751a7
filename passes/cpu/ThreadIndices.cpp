#include "passes/cpu/ThreadIndices.h"

#include "passes/ir/Primitives.h"
#include "passes/support/Optimiser.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/LazyValueInfo.h>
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

  /// Null unless the instruction needs only the start of an index.
  Value *replacement() {
    Value *Index = nullptr, *Other = nullptr;
    if (!isa<BinaryOperator, ICmpInst>(I) || !split(Index, Other) || !ignoresLane(Index, Other))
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

/// Under `if (t < 32)`, LLVM turns `t % 32 == 31` into `t == 31`, which no longer shows that it
/// depends only on the lane.
void restoreLaneMasks(Function &Thread) {
  Optimiser Opt;
  LazyValueInfo &Ranges = Opt.functionAnalyses().getResult<LazyValueAnalysis>(Thread);
  SmallVector<Use *> InFirstWarp;
  for (Instruction &I : instructions(Thread))
    if (primitiveOf(I) == Primitive::ThreadIdx && match(I.getOperand(0), m_Zero()))
      for (Use &U : I.uses())
        if (const auto *Test = dyn_cast<ICmpInst>(U.getUser());
            Test && Test->isEquality() &&
            Ranges.getConstantRangeAtUse(U, /*UndefAllowed=*/false).getUnsignedMax().ult(WarpSize))
          InFirstWarp.push_back(&U);
  for (Use *U : InFirstWarp)
    U->set(IRBuilder<>(cast<Instruction>(U->getUser())).CreateAnd(*U, WarpSize - 1));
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
  restoreLaneMasks(Thread);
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

} // namespace kcc::detail
