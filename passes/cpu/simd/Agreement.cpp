#include "passes/cpu/simd/Agreement.h"

#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace kcc::detail::simd {

static bool follows(const Value &Condition, const Variations &Known, unsigned Depth) {
  constexpr unsigned MaxDepth = 5;
  const Value *A = nullptr, *B = nullptr;
  if (Known.of(Condition).isUniform())
    return true;
  if (match(&Condition, m_LogicalOp(m_Value(A), m_Value(B))))
    return Depth < MaxDepth && follows(*A, Known, Depth + 1) && follows(*B, Known, Depth + 1);
  if (!match(&Condition, m_ICmp(m_Value(A), m_Value(B))) || !A->getType()->isIntegerTy())
    return false;
  return (Known.of(*A).Stride >= 0 && Known.of(*B).isUniform()) ||
         (Known.of(*B).Stride >= 0 && Known.of(*A).isUniform());
}

bool followsPatterns(const Value &Condition, const Variations &Known) {
  return Condition.getType()->isIntegerTy(1) && follows(Condition, Known, 0);
}

static Value *allCompare(Gang &G, const ICmpInst &Test, bool OnTrue) {
  IRBuilder<> &B = G.B;
  Value *Index = Test.getOperand(0), *Bound = Test.getOperand(1);
  ICmpInst::Predicate Wanted = OnTrue ? Test.getPredicate() : Test.getInversePredicate();
  if (G.Known.of(*Index).isUniform()) {
    std::swap(Index, Bound);
    Wanted = ICmpInst::getSwappedPredicate(Wanted);
  }
  const Variation Own = G.Known.of(*Index);
  Value *First = G.first(Index), *Limit = G.first(Bound);
  Value *Span = ConstantInt::get(First->getType(), Own.Stride.value_or(0) * (G.Width - 1));
  Value *Last = B.CreateAdd(First, Span);
  Value *Agree = Wanted == ICmpInst::ICMP_NE ? B.CreateICmpUGT(B.CreateSub(Limit, First), Span)
                                             : B.CreateAnd(B.CreateICmp(Wanted, First, Limit),
                                                           B.CreateICmp(Wanted, Last, Limit));
  if (Test.isRelational() && !Own.IsAligned) // The lanes might wrap round.
    Agree = B.CreateAnd(
        B.CreateICmp(Test.isSigned() ? ICmpInst::ICMP_SLE : ICmpInst::ICMP_ULE, First, Last),
        Agree);
  else if (Test.isRelational())
    Agree = B.CreateICmp(Wanted, ICmpInst::isLT(Wanted) || ICmpInst::isLE(Wanted) ? Last : First,
                         Limit);
  return B.CreateAnd(Agree, G.holds(Index));
}

Value *allAgree(Gang &G, Value &Condition, bool OnTrue) {
  IRBuilder<> &B = G.B;
  Value *Left = nullptr, *Right = nullptr;
  // The scalar code may never use a part that is poison.
  if (G.Known.of(Condition).isUniform())
    return B.CreateICmpEQ(B.CreateFreeze(G.first(&Condition)), B.getInt1(OnTrue));
  if (!match(&Condition, m_LogicalOp(m_Value(Left), m_Value(Right))))
    return B.CreateFreeze(allCompare(G, cast<ICmpInst>(Condition), OnTrue));
  Left = allAgree(G, *Left, OnTrue);
  Right = allAgree(G, *Right, OnTrue);
  return match(&Condition, m_LogicalAnd()) == OnTrue ? B.CreateAnd(Left, Right)
                                                     : B.CreateOr(Left, Right);
}

} // namespace kcc::detail::simd
