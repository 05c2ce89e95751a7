#include "passes/common/LoopCounts.h"

#include "passes/ir/ArgumentBlock.h"
#include "passes/ir/Primitives.h"
#include "passes/support/Functions.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace kcc::detail {
namespace {

/// Empty if it is not known.
using Product = SmallVector<abi::count_factor, 3>;

abi::count_factor constantFactor(int64_t Number) { return {{}, {}, Number, 1}; }

bool isOneWord(const Product &P) {
  return P.size() == 1 && P[0].less.size == 0 && P[0].divisor == 1;
}

Product plus(Product P, int64_t Number) {
  if (P.size() == 1)
    P[0].bias += Number * static_cast<int64_t>(P[0].divisor);
  return P;
}

Product times(Product Left, const Product &Right) {
  if (Left.empty() || Right.empty())
    return {};
  append_range(Left, Right);
  return Left;
}

Product dividedBy(Product P, uint64_t Divisor) {
  if (!P.empty())
    P[0].divisor = SaturatingMultiply(P[0].divisor, std::max<uint64_t>(Divisor, 1));
  return P;
}

Product minus(Product Left, const Product &Right) {
  if (!isOneWord(Left) || !isOneWord(Right))
    return {};
  Left[0].less = Right[0].word;
  return plus(Left, -Right[0].bias);
}

/// The one value that a choice gives unless the loop is empty, or null.
Value *choiceBesideZero(Instruction &Choice) {
  Value *Found = nullptr;
  for (Value *Arm : drop_begin(Choice.operands(), isa<SelectInst>(Choice) ? 1 : 0))
    if (!match(Arm, m_Zero()) && Arm != Found && std::exchange(Found, Arm))
      return nullptr;
  return Found;
}

Product productOf(Value *V, unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 16, ConstantBits = 32;
  if (!V || Depth == MaxDepth)
    return {};
  if (const auto *Number = dyn_cast<ConstantInt>(V); Number && Number->getBitWidth() <= 64)
    return {constantFactor(Number->getSExtValue())};
  if (const std::optional<uint32_t> Offset = blockOffsetOf(*V)) {
    const uint32_t Size = cast<LoadInst>(V)->getDataLayout().getTypeStoreSize(V->getType());
    const bool IsWord = V->getType()->isIntOrPtrTy() && (Size == 4 || Size == 8);
    return IsWord ? Product{{{*Offset, Size}, {}, 0, 1}} : Product();
  }
  const auto Of = [&](Value *Part) { return productOf(Part, Depth + 1); };
  Value *Left = nullptr, *Right = nullptr;
  const APInt *Number = nullptr;
  // The optimiser writes a cast to unsigned and back as a mask, or as two shifts.
  if (match(V, m_CombineOr(m_And(m_Value(Left), m_LowBitMask()),
                           m_Shr(m_Shl(m_Value(Left), m_SpecificInt(32)), m_SpecificInt(32)))))
    return Of(Left);
  if (isa<ZExtInst, SExtInst, TruncInst, PtrToIntInst, FreezeInst>(V))
    return Of(cast<Instruction>(V)->getOperand(0));
  if (isa<SelectInst, PHINode>(V))
    return Of(choiceBesideZero(*cast<Instruction>(V)));
  if (match(V, m_CombineOr(m_UMax(m_Value(Left), m_One()), m_SMax(m_Value(Left), m_Zero()))))
    return Of(Left);
  if (match(V, m_CombineOr(m_UMin(m_Value(Left), m_Value(Right)),
                           m_SMin(m_Value(Left), m_Value(Right)))))
    return Of(Of(Left).empty() ? Right : Left);
  if (match(V, m_BinOp(m_Value(Left), m_APInt(Number))) && Number->isSignedIntN(ConstantBits)) {
    if (match(V, m_AddLike(m_Value(), m_Value())))
      return plus(Of(Left), Number->getSExtValue());
    if (match(V, m_IDiv(m_Value(), m_StrictlyPositive())))
      return dividedBy(Of(Left), Number->getZExtValue());
    if (cast<Instruction>(V)->isShift() && Number->ult(ConstantBits)) {
      const int64_t Power = int64_t{1} << Number->getZExtValue();
      return match(V, m_Shl(m_Value(), m_Value())) ? times(Of(Left), {constantFactor(Power)})
                                                   : dividedBy(Of(Left), Power);
    }
  }
  if (match(V, m_CombineOr(m_Sub(m_Value(Left), m_Value(Right)),
                           m_Intrinsic<Intrinsic::usub_sat>(m_Value(Left), m_Value(Right)))))
    return minus(Of(Left), Of(Right));
  if (match(V, m_CombineOr(m_Mul(m_Value(Left), m_Value(Right)),
                           m_ExtractValue<0>(m_Intrinsic<Intrinsic::umul_with_overflow>(
                               m_Value(Left), m_Value(Right))))))
    return times(Of(Left), Of(Right));
  return {};
}

} // namespace

void estimateLoopCounts(Function &Thread, KernelFacts &Kernel) {
  // Such kernels do work for each block, or have memory that was sized by an earlier call's shape.
  const bool ShapeMayMatter =
      Kernel.Flags & (abi::uses_thread_index | abi::cooperative | abi::uniform_shape);
  const bool IsPhased = Kernel.Flags & abi::phased;
  if (Kernel.Role == KernelRole::Loop || (ShapeMayMatter && !IsPhased))
    return;
  std::vector<abi::loop_count> Counts;
  const FunctionSet Reached = calleesOf(Thread);
  for (CallInst *Loop :
       callsOf(*Thread.getParent(), IsPhased ? Primitive::RunLoop : Primitive::RunLength)) {
    if (!Reached.contains(Loop->getFunction()))
      continue;
    Product Found = Loop->getFunction() == &Thread
                        ? productOf(Loop->getArgOperand(IsPhased ? 1 : 0))
                        : Product();
    abi::loop_count &Count = Counts.emplace_back();
    if (Found.empty() || Found.size() > std::size(Count.factors))
      return;
    Found.resize(std::size(Count.factors), constantFactor(1));
    copy(Found, Count.factors);
  }
  Kernel.LoopCounts = std::move(Counts);
}

} // namespace kcc::detail
