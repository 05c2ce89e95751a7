#include "passes/cpu/simd/Gang.h"
#include "passes/cpu/simd/LibraryCalls.h"
#include "passes/cpu/simd/Method.h"
#include "passes/ir/Primitives.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace kcc::detail::simd {

static Value *widenIntrinsic(Gang &G, CallInst &Call) {
  const Intrinsic::ID Id = Call.getIntrinsicID();
  SmallVector<Value *> Arguments;
  for (const Use &Argument : Call.args())
    Arguments.push_back(isVectorIntrinsicWithScalarOpAtArg(Id, Argument.getOperandNo(), nullptr)
                            ? G.first(Argument)
                            : G.vector(Argument));
  CallInst *Wide = G.B.CreateIntrinsic(G.widen(Call.getType()), Id, Arguments);
  Wide->copyIRFlags(&Call);
  return Wide;
}

static bool mayTrapOnDivisor(const Instruction &I) {
  const auto *Divisor = I.isIntDivRem() ? dyn_cast<ConstantInt>(I.getOperand(1)) : nullptr;
  return I.isIntDivRem() && (!Divisor || Divisor->isZero() || Divisor->isMinusOne());
}

/// x86 divides no vector of integers, but a double holds the exact quotient of two that have 32
/// bits.
static Value *divideAsDoubles(Gang &G, Instruction &I) {
  IRBuilder<> &B = G.B;
  const bool IsSigned = I.getOpcode() == Instruction::SDiv || I.getOpcode() == Instruction::SRem;
  const bool IsWide = I.getType()->isIntegerTy(64);
  VectorType *Words = G.widen(B.getInt32Ty()), *Reals = G.widen(B.getDoubleTy());
  Value *Dividend =
      B.CreateFreeze(G.orElse(G.vector(I.getOperand(0)), ConstantInt::get(I.getType(), 0)));
  Value *Divisor = G.orElse(G.vector(I.getOperand(1)), ConstantInt::get(I.getType(), 1));
  Value *AreSmall = B.getTrue();
  if (IsWide || (!IsSigned && I.getType()->isIntegerTy(32)))
    AreSmall = G.all(B.CreateICmpULE(B.CreateOr(Dividend, Divisor),
                                     ConstantInt::get(Dividend->getType(), INT32_MAX)));
  return G.choose(
      AreSmall,
      [&] {
        Value *A = B.CreateIntCast(Dividend, Words, IsSigned),
              *D = B.CreateIntCast(Divisor, Words, IsSigned);
        Value *Quotient =
            B.CreateFPToSI(B.CreateFDiv(B.CreateSIToFP(A, Reals), B.CreateSIToFP(D, Reals)), Words);
        const bool IsQuotient =
            I.getOpcode() == Instruction::SDiv || I.getOpcode() == Instruction::UDiv;
        return B.CreateIntCast(IsQuotient ? Quotient : B.CreateSub(A, B.CreateMul(Quotient, D)),
                               G.widen(I.getType()), IsSigned);
      },
      [&] { return G.runByLane(I); });
}

static Value *widenOperation(Gang &G, Instruction &I) {
  if (I.isIntDivRem() && I.getType()->getIntegerBitWidth() <= 64 && !isa<Constant>(I.getOperand(1)))
    return divideAsDoubles(G, I);
  if (auto *Call = dyn_cast<CallInst>(&I))
    return widenIntrinsic(G, *Call);
  Instruction *Wide = I.clone();
  Wide->mutateType(G.widen(I.getType()));
  Wide->dropUnknownNonDebugMetadata();
  const bool IsAddress = isa<GetElementPtrInst>(I);
  bool HasVector = false;
  for (Use &Input : reverse(Wide->operands())) {
    const bool IsFirst = Input.getOperandNo() == 0;
    const bool MayStayScalar = IsAddress ? !IsFirst || HasVector : IsFirst && isa<SelectInst>(I);
    const bool StaysScalar = MayStayScalar && G.Known.of(*Input).isUniform();
    Input.set(StaysScalar ? G.first(Input) : G.vector(Input));
    HasVector |= !StaysScalar;
  }
  if (mayTrapOnDivisor(I))
    Wide->setOperand(1, G.orElse(Wide->getOperand(1), ConstantInt::get(I.getType(), 1)));
  return G.B.Insert(Wide);
}

/// Compares lane numbers, which take half the registers of a 64-bit index. Null if it cannot.
static Value *compareLaneNumbers(Gang &G, const ICmpInst &Test) {
  Value *Index = Test.getOperand(0), *Bound = Test.getOperand(1);
  ICmpInst::Predicate Predicate = Test.getPredicate();
  if (G.Known.of(*Index).isUniform()) {
    std::swap(Index, Bound);
    Predicate = Test.getSwappedPredicate();
  }
  const Variation Own = G.Known.of(*Index);
  if (!Index->getType()->isIntegerTy(64) || Own.Stride != 1 || Own.IsGuess ||
      !G.Known.of(*Bound).isUniform() || !(Own.IsAligned || Test.isEquality()))
    return nullptr;
  IRBuilder<> &B = G.B;
  Value *Distance = B.CreateBinaryIntrinsic(
      Intrinsic::umin, B.CreateSub(G.first(Bound), G.first(Index)), B.getInt64(G.Width));
  Value *Lane = B.CreateTrunc(Distance, B.getInt32Ty());
  if (!Test.isEquality()) {
    Value *IsBefore = B.CreateICmp(Test.isSigned() ? ICmpInst::ICMP_SLT : ICmpInst::ICMP_ULT,
                                   G.first(Bound), G.first(Index));
    Lane = B.CreateSelect(IsBefore, B.getInt32(~0U), Lane);
  }
  return B.CreateICmp(ICmpInst::getSignedPredicate(Predicate), G.laneNumbers(),
                      B.CreateVectorSplat(G.Width, Lane));
}

/// AVX2 converts only 32-bit integers, and an index is nearly always that small.
static Value *convertIndex(Gang &G, Instruction &Conversion) {
  IRBuilder<> &B = G.B;
  Value *Index = Conversion.getOperand(0);
  const int64_t Stride = G.Known.of(*Index).Stride.value_or(0);
  Value *IsSmall = B.CreateFreeze(B.CreateICmpULT(G.first(Index), B.getInt64(1U << 30)));
  return G.choose(
      B.CreateAnd(G.holds(Index), IsSmall),
      [&] {
        return B.CreateSIToFP(G.pattern(B.CreateTrunc(G.first(Index), B.getInt32Ty()), Stride),
                              G.widen(Conversion.getType()));
      },
      [&] { return G.runByLane(Conversion); });
}

/// The low 32 bits of a value that a few operations make of 64-bit indices. Null for any other.
/// Adds the guesses that this makes to \p Holds.
static Value *lowWords(Gang &G, Value *Whole, Value *&Holds, unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 3;
  if (const Variation Own = G.Known.of(*Whole); Own.Stride) {
    Holds = G.B.CreateAnd(G.holds(Whole), Holds);
    return G.pattern(G.B.CreateTrunc(G.first(Whole), G.B.getInt32Ty()), *Own.Stride);
  }
  const auto *Operation = dyn_cast<BinaryOperator>(Whole);
  if (!Operation || Operation->isShift() || Operation->isIntDivRem() || Depth == MaxDepth)
    return nullptr;
  Value *Left = lowWords(G, Operation->getOperand(0), Holds, Depth + 1);
  Value *Right = Left ? lowWords(G, Operation->getOperand(1), Holds, Depth + 1) : nullptr;
  return Right ? G.B.CreateBinOp(Operation->getOpcode(), Left, Right) : nullptr;
}

/// `(x ^ y) & 1` and the like need only half the registers. Null for any other instruction.
static Value *maskIndices(Gang &G, Instruction &I) {
  const auto *Mask =
      I.getOpcode() == Instruction::And ? dyn_cast<ConstantInt>(I.getOperand(1)) : nullptr;
  if (!Mask || !I.getType()->isIntegerTy(64) || !Mask->getValue().isIntN(32))
    return nullptr;
  Value *Holds = G.B.getTrue(), *Low = lowWords(G, &I, Holds);
  if (!Low)
    return nullptr;
  Low = G.choose(
      Holds, [&] { return Low; },
      [&] { return G.B.CreateTrunc(widenOperation(G, I), Low->getType()); });
  return G.B.CreateZExt(Low, G.widen(I.getType()));
}

static Value *widenVarying(Gang &G, Instruction &I) {
  if (Value *Narrow =
          isa<ICmpInst>(I) ? compareLaneNumbers(G, cast<ICmpInst>(I)) : maskIndices(G, I))
    return Narrow;
  return convertsLongIndex(I, G.Known) ? convertIndex(G, I) : widenOperation(G, I);
}

/// Whether the lanes of a narrow integer pass no limit of its type.
static Value *staysInRange(Gang &G, const CastInst &Extension) {
  Value *Narrow = G.first(Extension.getOperand(0));
  const unsigned Bits = Narrow->getType()->getIntegerBitWidth();
  const int64_t Span = G.Known.of(Extension).Stride.value_or(0) * (G.Width - 1);
  const bool IsSigned = isa<SExtInst>(Extension);
  APInt Limit = IsSigned ? APInt::getSignedMinValue(Bits) : APInt::getMinValue(Bits);
  if (Span > 0)
    --Limit;
  const ICmpInst::Predicate Within = Span > 0 ? ICmpInst::ICMP_ULE : ICmpInst::ICMP_UGE;
  return G.B.CreateICmp(IsSigned ? ICmpInst::getSignedPredicate(Within) : Within, Narrow,
                        G.B.getInt(Limit - APInt(Bits, Span, /*isSigned=*/true)));
}

/// Whether all lanes have the same quotient, and the sign plays no part.
static Value *staysBelowDivisor(Gang &G, const Instruction &Division) {
  IRBuilder<> &B = G.B;
  Value *Dividend = G.first(Division.getOperand(0)), *Divisor = G.first(Division.getOperand(1));
  Value *Span = ConstantInt::get(
      Dividend->getType(), G.Known.of(*Division.getOperand(0)).Stride.value_or(0) * (G.Width - 1));
  return B.CreateAnd(B.CreateIsNotNeg(B.CreateOr({Dividend, B.CreateAdd(Dividend, Span), Divisor})),
                     B.CreateICmpULT(B.CreateAdd(B.CreateURem(Dividend, Divisor), Span), Divisor));
}

static Value *followsPattern(Gang &G, const Form &Wide, int64_t Stride) {
  Value *Strays = G.B.CreateICmpNE(Wide.Vector, G.pattern(Wide.First, Stride));
  return G.B.CreateNot(G.any(G.where(G.B.CreateFreeze(Strays))));
}

/// Where lane 0 would be if nothing wrapped round. See Variations::extendsExactly.
static Value *extendFirst(Gang &G, Value *Narrow, const CastInst &Extension) {
  if (const Variation Own = G.Known.of(*Narrow); Own.isUniform() || Own.IsAligned)
    return G.B.CreateCast(Extension.getOpcode(), G.first(Narrow), Extension.getType());
  const auto &Operation = *cast<BinaryOperator>(Narrow);
  Value *Left = extendFirst(G, Operation.getOperand(0), Extension);
  return G.B.CreateBinOp(Operation.getOpcode(), Left,
                         extendFirst(G, Operation.getOperand(1), Extension));
}

/// Lane 0 may be inactive, so its arithmetic promises nothing.
static Value *firstOfPattern(Gang &G, Instruction &I) {
  if (primitiveOf(I) == Primitive::GangLane)
    return G.B.getInt32(0);
  if (isa<ZExtInst, SExtInst>(I) && !G.Known.of(I).IsGuess)
    return extendFirst(G, I.getOperand(0), cast<CastInst>(I));
  if (I.getOpcode() == Instruction::Or && cast<PossiblyDisjointInst>(I).isDisjoint())
    return G.B.CreateAdd(G.first(I.getOperand(0)), G.first(I.getOperand(1)));
  for (const unsigned Side : {0, 1})
    if (I.getOpcode() == Instruction::Mul && G.Known.of(I).isStrided() &&
        G.Known.isLikelyOne(*I.getOperand(Side)))
      return G.first(I.getOperand(1 - Side));
  if (I.isIntDivRem()) { // A signed one could trap on an idle lane's dividend.
    const bool IsQuotient =
        I.getOpcode() == Instruction::SDiv || I.getOpcode() == Instruction::UDiv;
    return G.B.CreateBinOp(IsQuotient ? Instruction::UDiv : Instruction::URem,
                           G.first(I.getOperand(0)), G.first(I.getOperand(1)));
  }
  Instruction *Copy = G.copy(I, [&](Value *Input) { return G.first(Input); });
  Copy->dropPoisonGeneratingAnnotations();
  return Copy;
}

static Form widenPattern(Gang &G, Instruction &I) {
  const Variation Own = G.Known.of(I);
  if (!Own.IsGuess)
    return {firstOfPattern(G, I)};

  Form Wide{nullptr, I.isIntDivRem() ? nullptr : widenOperation(G, I), G.B.getTrue()};
  const bool Chooses =
      isa<MinMaxIntrinsic>(I) || (isa<SelectInst>(I) && !G.Known.of(*I.getOperand(0)).isUniform());
  if (Chooses) {
    const auto IsCandidate = [&](Value *V) {
      return V->getType() == I.getType() && G.Known.of(*V).isStrided();
    };
    Wide.First = G.B.CreateFreeze(G.first(*find_if(inputsOf(I), IsCandidate)));
  } else {
    Wide.First = firstOfPattern(G, I);
  }
  if (Chooses || (I.getOpcode() == Instruction::And && Own.isStrided())) {
    Wide.Holds = followsPattern(G, Wide, Own.Stride.value_or(0));
  } else {
    for (Value *Input : inputsOf(I)) {
      Wide.Holds = G.B.CreateAnd(G.holds(Input), Wide.Holds);
      if (I.getOpcode() == Instruction::Mul && Own.isStrided() && G.Known.isLikelyOne(*Input))
        Wide.Holds = G.B.CreateAnd(G.B.CreateICmpEQ(G.first(Input), G.B.getInt64(1)), Wide.Holds);
    }
    for (const unsigned Arm : {1, 2})
      if (isa<SelectInst>(I) && G.Known.of(*I.getOperand(Arm)).Stride != Own.Stride)
        Wide.Holds = G.B.CreateAnd(
            G.B.CreateICmpEQ(G.first(I.getOperand(0)), G.B.getInt1(Arm == 2)), Wide.Holds);
    if (I.isIntDivRem())
      Wide.Holds = G.B.CreateAnd(staysBelowDivisor(G, I), Wide.Holds);
    if (isa<ZExtInst, SExtInst>(I) && Own.isStrided())
      Wide.Holds = G.B.CreateAnd(staysInRange(G, cast<CastInst>(I)), Wide.Holds);
  }
  // The scalar code may compute poison that it never uses, but this decides a branch.
  Wide.Holds = G.B.CreateFreeze(Wide.Holds);
  if (!Wide.Vector)
    Wide.Vector = G.choose(
        Wide.Holds, [&] { return G.pattern(Wide.First, Own.Stride.value_or(0)); },
        [&] { return widenOperation(G, I); });
  return Wide;
}

static Value *widenLibraryCall(Gang &G, CallInst &Call) {
  // Strange numbers in idle lanes would send the library down its slow path.
  return callOnLanes(G.B, *Call.getCalledFunction(), map_to_vector(Call.args(), [&](Value *V) {
                       return G.orElse(G.vector(V), ConstantFP::get(V->getType(), 1));
                     }));
}

void widenInstruction(Gang &G, Instruction &I) {
  switch (methodOf(I, G.Known)) {
  case Method::Skip:
    return;
  case Method::Once:
    if (primitiveOf(I) == Primitive::GangSize)
      return G.define(I, {G.B.getInt32(G.Width)});
    return G.define(I, {G.copy(I, [&](Value *Input) { return G.first(Input); })});
  case Method::Pattern:
    return G.define(I, widenPattern(G, I));
  case Method::Vector:
    return G.define(I, {.Vector = widenVarying(G, I)});
  case Method::Library:
    return G.define(I, {.Vector = widenLibraryCall(G, cast<CallInst>(I))});
  case Method::LastLane: {
    Value *Last = G.lastActiveLane();
    G.copy(I, [&](Value *Input) { return G.lane(Input, Last); });
    return;
  }
  case Method::Contiguous:
  case Method::Butterfly:
  case Method::Interleaved:
  case Method::Scattered:
    return widenAccess(G, I);
  case Method::ByLane:
    G.runByLane(I);
    return;
  }
}

} // namespace kcc::detail::simd
