#include "passes/cpu/simd/Variations.h"

#include "passes/common/Uniformity.h"
#include "passes/cpu/simd/ViewRows.h"
#include "passes/ir/ArgumentBlock.h"
#include "passes/ir/Primitives.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/KnownBits.h>

using namespace llvm;

namespace kcc::detail::simd {

constexpr Variation Varying{}, Uniform{0}, LaneIndex{1, false, true};
/// Small enough that sums and products of two strides cannot overflow.
constexpr int64_t MaxStride = 1 << 24;

User::op_range inputsOf(Instruction &I) {
  return isa<CallInst>(I) ? cast<CallInst>(I).args() : I.operands();
}

/// Types that are too narrow for a gang's whole span get no pattern, so that no stride wraps.
static Variation strided(const Value &V, int64_t Stride, bool IsGuess, bool IsAligned = false) {
  const Type &Kind = *V.getType();
  const unsigned Bits = Kind.isIntegerTy() ? Kind.getIntegerBitWidth() : 64;
  if (!Kind.isIntOrPtrTy() || Bits > 64 || std::abs(Stride) > MaxStride ||
      !isIntN(Bits, Stride * MaxLanes))
    return Varying;
  return {Stride, IsGuess, IsAligned};
}

static Variation meet(Variation A, Variation B) {
  if (A.isVarying() || A.Stride != B.Stride)
    return Varying;
  return {A.Stride, A.IsGuess || B.IsGuess, A.IsAligned && B.IsAligned};
}

static std::optional<int64_t> smallConstant(const Value &V) {
  const auto *Constant = dyn_cast<ConstantInt>(&V);
  if (!Constant || Constant->getValue().abs().ugt(MaxStride))
    return std::nullopt;
  return Constant->getSExtValue();
}

Variations::Variations(Flow &Control, const BlockPlan &Kernel,
                       const DenseMap<const Value *, Variation> &Seeds,
                       InterleavedAccesses Interleaved, unsigned MostLanes)
    : Control(Control), Kernel(Kernel), Interleaved(std::move(Interleaved)), MostLanes(MostLanes),
      Known(Seeds) {
  for (bool Changed = true; std::exchange(Changed, false);) {
    Control.findPartings([&](const Value &Condition) { return of(Condition).isUniform(); });
    for (const Step &S : Control.steps()) {
      if (S.Inner)
        continue;
      for (Instruction &I : *S.Block) {
        if (I.getType()->isVoidTy() || Seeds.contains(&I))
          continue;
        const Variation Derived = derive(I);
        const auto [Entry, IsNew] = Known.try_emplace(&I, Derived);
        const Variation Both = meet(Entry->second, Derived);
        Changed |= IsNew || Both != Entry->second;
        Entry->second = Both;
      }
    }
  }
}

bool Variations::startsSpan(const Value &V, uint64_t LeastElementBytes) const {
  const std::optional<uint32_t> Offset = blockOffsetOf(V);
  return Offset && any_of(Kernel.Memory, [&](const MemoryArgument &A) {
           return A.Layout.kind == abi::memory_kind::span && A.isPlaced() && !A.hasStructure() &&
                  Offset == A.Layout.data_offset && A.Layout.element_size >= LeastElementBytes;
         });
}

bool Variations::isLikelyOne(const Value &V) const { return isLastStride(V, Kernel); }

bool Variations::blends(const PHINode &Merge) const {
  // A loop's first step has no edges: all lanes in it are in the same iteration.
  const Step &Here = Control.stepOf(*Merge.getParent());
  return Here.Mixes && (Here.Before.size() > 1 || Here.Before.front()->Inner);
}

bool Variations::extendsExactly(const Value &Narrow, bool IsSigned, unsigned Depth) const {
  constexpr unsigned MaxDepth = 6;
  if (const Variation Own = of(Narrow); Own.isUniform() || Own.IsAligned)
    return true;
  const auto *Operation = dyn_cast<OverflowingBinaryOperator>(&Narrow);
  return Operation && isa<BinaryOperator>(Narrow) && Depth < MaxDepth &&
         (IsSigned ? Operation->hasNoSignedWrap() : Operation->hasNoUnsignedWrap()) &&
         // An unsigned constant may stand for a negative stride.
         (IsSigned || Operation->getOpcode() != Instruction::Mul) &&
         all_of(
             Operation->operands(),
             [&](const Value *Input) { return extendsExactly(*Input, IsSigned, Depth + 1); });
}

Variation Variations::derive(Instruction &I) const {
  if (const auto *Merge = dyn_cast<PHINode>(&I))
    return deriveMerge(*Merge);
  if (auto *Call = dyn_cast<CallInst>(&I))
    return deriveCall(*Call);
  if (I.isAtomic() || I.isVolatile() || interleavingOf(I))
    return Varying;
  if (all_of(I.operands(), [&](const Value *V) { return of(*V).isUniform(); }))
    return Uniform;
  if (const auto *Arithmetic = dyn_cast<BinaryOperator>(&I))
    return deriveArithmetic(*Arithmetic);
  if (const auto *Address = dyn_cast<GetElementPtrInst>(&I))
    return deriveAddress(*Address);
  const Variation First = of(*I.getOperand(0));
  if (isa<SelectInst>(I))
    return First.isUniform() ? deriveUniformChoice(*I.getOperand(1), *I.getOperand(2))
                             : deriveChoice(*I.getOperand(1), *I.getOperand(2));
  if (First.isVarying() || !isa<TruncInst, ZExtInst, SExtInst, FreezeInst>(I))
    return Varying;
  const bool MayHaveWrapped =
      isa<ZExtInst, SExtInst>(I) && !extendsExactly(*I.getOperand(0), isa<SExtInst>(I));
  return strided(I, First.Stride.value_or(0), First.IsGuess || MayHaveWrapped, First.IsAligned);
}

Variation Variations::deriveMerge(const PHINode &Merge) const {
  if (blends(Merge))
    return Varying;
  const unsigned Order = Control.stepOf(*Merge.getParent()).Order;
  std::optional<Variation> Result;
  for (const Use &Incoming : Merge.incoming_values()) {
    const bool IsToCome = isa<Instruction>(Incoming) && !Known.contains(Incoming) &&
                          !Known.contains(&Merge) &&
                          Control.stepOf(*Merge.getIncomingBlock(Incoming)).Order >= Order;
    if (!IsToCome && !isa<PoisonValue>(Incoming))
      Result = meet(Result.value_or(of(*Incoming)), of(*Incoming));
  }
  return Result.value_or(Uniform);
}

Variation Variations::deriveCall(CallInst &Call) const {
  const std::optional<Primitive> Asked = primitiveOf(Call);
  if (Asked == Primitive::GangLane)
    return LaneIndex;
  if (Asked == Primitive::GangRank)
    return Kernel.KeepsGangs ? Uniform : Variation{1};
  if (Call.getCalledFunction() && !Call.mayWriteToMemory() &&
      !mayAnswerEachThreadDifferently(*Call.getCalledFunction()) &&
      all_of(Call.args(), [&](const Value *V) { return of(*V).isUniform(); }))
    return Uniform;
  return isa<MinMaxIntrinsic>(Call) ? deriveChoice(*Call.getArgOperand(0), *Call.getArgOperand(1))
                                    : Varying;
}

/// A signed quotient comes with an alternative for the divisor -1.
Variation Variations::deriveUniformChoice(const Value &A, const Value &B) const {
  for (const auto &[Usual, Rare] : {std::pair(&A, &B), {&B, &A}})
    if (Operator::getOpcode(Usual) == Instruction::SDiv && of(*Usual).IsGuess &&
        !of(*Rare).isVarying())
      return of(*Usual);
  return meet(of(A), of(B));
}

/// An index that is clamped or wrapped at a border is the plain index almost everywhere.
Variation Variations::deriveChoice(const Value &A, const Value &B) const {
  const Variation Left = of(A), Right = of(B);
  if (Left.isStrided() && Right.isUniform())
    return {Left.Stride, true};
  if (Left.isUniform() && Right.isStrided())
    return {Right.Stride, true};
  return Varying;
}

Variation Variations::deriveArithmetic(const BinaryOperator &I) const {
  const Value *A = I.getOperand(0), *B = I.getOperand(1);
  if (I.isCommutative() && of(*A).isUniform())
    std::swap(A, B);
  const Variation Left = of(*A), Right = of(*B);
  if (!Left.Stride || !Right.Stride)
    return Varying;
  const int64_t Stride = *Left.Stride;
  const bool IsGuess = Left.IsGuess || Right.IsGuess;
  const std::optional<int64_t> Constant = smallConstant(*B);
  const unsigned LaneBits = Log2_64(MostLanes);
  const auto IsMultiple = [&] {
    return Right.isUniform() &&
           computeKnownBits(B, I.getDataLayout()).countMinTrailingZeros() >= LaneBits;
  };

  if (Stride == 0 && Right.Stride == 0 && (!I.isIntDivRem() || Right.isUniform()))
    return strided(I, 0, true);
  // A flat index that is taken apart stays in one row almost everywhere, unless the rows are short.
  const bool StaysInRow =
      Stride > 0 && Right.isUniform() && Constant.value_or(MaxStride) > Stride * MostLanes * 8;

  switch (I.getOpcode()) {
  case Instruction::Or:
    if (!cast<PossiblyDisjointInst>(I).isDisjoint())
      return Varying;
    [[fallthrough]];
  case Instruction::Add:
    return strided(I, Stride + *Right.Stride, IsGuess, Left.IsAligned && IsMultiple());
  case Instruction::Sub:
    return strided(I, Stride - *Right.Stride, IsGuess);
  case Instruction::Xor:
    return Constant == -1 ? strided(I, -Stride, IsGuess) : Varying;
  case Instruction::Mul:
    if (isLikelyOne(*B))
      return strided(I, Stride, true);
    return Constant ? strided(I, Stride * *Constant, IsGuess) : Varying;
  case Instruction::Shl:
    return Constant && *Constant >= 0 && *Constant < 24
               ? strided(I, Stride * (int64_t{1} << *Constant), IsGuess)
               : Varying;
  case Instruction::LShr:
  case Instruction::AShr:
    return Left.IsAligned && Constant >= LaneBits ? Uniform : Varying;
  case Instruction::URem:
  case Instruction::SRem:
    return StaysInRow ? strided(I, Stride, true) : Varying;
  case Instruction::UDiv:
  case Instruction::SDiv:
    return StaysInRow ? strided(I, 0, true) : Varying;
  case Instruction::And: {
    const auto *Mask = dyn_cast<ConstantInt>(B);
    if (Left.IsAligned && IsMultiple())
      return Uniform;
    if (Left.IsAligned && Mask && Mask->getValue().countr_one() >= LaneBits)
      return Left;
    using namespace PatternMatch;
    const bool IsWide =
        Mask ? Mask->getValue().isMask() && Mask->getValue().ugt(std::abs(Stride) * MostLanes * 8)
             : Stride != 0 && Right.isUniform() &&
                   match(B, m_Add(m_Value(), m_AllOnes())); // As in `i & (n - 1)`.
    return IsWide ? strided(I, Stride, true) : Varying;
  }
  default:
    return Varying;
  }
}

Variation Variations::deriveAddress(const GetElementPtrInst &Address) const {
  Variation Sum = of(*Address.getPointerOperand());
  for (auto Index = gep_type_begin(Address); Index != gep_type_end(Address); ++Index) {
    const Variation Term = of(*Index.getOperand());
    if (Term.isUniform())
      continue;
    const auto Scale = static_cast<int64_t>(
        Index.getSequentialElementStride(Address.getDataLayout()).getFixedValue());
    if (!Sum.Stride || !Term.Stride || Scale > MaxStride ||
        !Index.getOperand()->getType()->isIntegerTy(64))
      return Varying;
    Sum = strided(Address, *Sum.Stride + *Term.Stride * Scale, Sum.IsGuess || Term.IsGuess);
  }
  return Sum;
}

} // namespace kcc::detail::simd
