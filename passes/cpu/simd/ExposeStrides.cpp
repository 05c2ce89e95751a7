#include "passes/cpu/simd/ExposeStrides.h"

#include "passes/ir/Primitives.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace kcc::detail::simd {

constexpr unsigned Half = 32, MaxDepth = 4;

/// The upper half of a number whose lower half is 0, or null.
static Value *upperHalf(IRBuilder<> &B, Value *Whole, unsigned Depth = 0) {
  const APInt *Number = nullptr;
  Value *Left = nullptr, *Right = nullptr;
  const auto Narrowed = [&](Value *V) { return B.CreateTrunc(V, B.getInt32Ty()); };
  if (match(Whole, m_APInt(Number)))
    return Number->countr_zero() >= Half ? B.getInt(Number->extractBits(Half, Half)) : nullptr;
  if (match(Whole, m_Shl(m_Value(Left), m_APInt(Number))) && Number->uge(Half) && Number->ult(64))
    return B.CreateShl(Narrowed(Left), Number->getZExtValue() - Half);
  if (Depth == MaxDepth || !match(Whole, m_BinOp(m_Value(Left), m_Value(Right))))
    return nullptr;
  const auto Operation = cast<BinaryOperator>(Whole)->getOpcode();
  Value *First = upperHalf(B, Left, Depth + 1), *Second = upperHalf(B, Right, Depth + 1);
  if (Operation == Instruction::Mul && (First || Second))
    return First ? B.CreateMul(First, Narrowed(Right)) : B.CreateMul(Narrowed(Left), Second);
  const bool IsSum = Operation == Instruction::Add || Operation == Instruction::Sub;
  return IsSum && First && Second ? B.CreateBinOp(Operation, First, Second) : nullptr;
}

static bool areTwins(const Value *A, const Value *B, unsigned Depth = 0) {
  const auto *One = dyn_cast<Instruction>(A), *Other = dyn_cast<Instruction>(B);
  if (A == B || !One || !Other)
    return A == B;
  const bool IsPure = isa<BinaryOperator, CastInst, CmpInst, GetElementPtrInst>(One) ||
                      has(primitiveOf(*One), trait::Pure);
  return IsPure && Depth < MaxDepth && One->isSameOperationAs(Other) &&
         One->hasSameSubclassOptionalData(Other) &&
         all_of(
             zip_equal(One->operands(), Other->operands()),
             [&](const auto &Inputs) {
               return areTwins(std::get<0>(Inputs), std::get<1>(Inputs), Depth + 1);
             });
}

/// Computes once what all the twins do.
static Value *recompute(IRBuilder<> &B, ArrayRef<Value *> Twins) {
  if (all_equal(Twins))
    return Twins.front();
  Instruction *Copy = cast<Instruction>(Twins.front())->clone();
  for (Use &Input : Copy->operands())
    Input.set(recompute(B, map_to_vector(Twins, [&](Value *Twin) {
                          return cast<User>(Twin)->getOperand(Input.getOperandNo());
                        })));
  return B.Insert(Copy);
}

static void mergeTwins(Function &Thread) {
  SmallVector<WeakTrackingVH> Replaced;
  removeUnreachableBlocks(Thread);
  for (BasicBlock *Block : ReversePostOrderTraversal(&Thread))
    for (PHINode &Merge : Block->phis()) {
      const SmallVector<Value *> Incoming(Merge.incoming_values());
      if (Incoming.size() < 2 || !Merge.getType()->isIntOrPtrTy() ||
          !all_of(Incoming, [&](const Value *V) { return areTwins(V, Incoming.front()); }))
        continue;
      IRBuilder<> B(Block, Block->getFirstInsertionPt());
      Merge.replaceAllUsesWith(recompute(B, Incoming));
      Replaced.emplace_back(&Merge);
    }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Replaced);
}

void exposeStrides(Function &Thread) {
  mergeTwins(Thread);
  SmallVector<WeakTrackingVH> Replaced;
  for (Instruction &I : instructions(Thread)) {
    Value *Shifted = nullptr;
    uint64_t Distance = 0;
    if (!I.getType()->isIntegerTy(64) ||
        !match(&I, m_AShr(m_Value(Shifted), m_ConstantInt(Distance))) || Distance > Half)
      continue;
    IRBuilder<> B(&I);
    if (Value *Narrow = upperHalf(B, Shifted)) {
      I.replaceAllUsesWith(B.CreateShl(B.CreateSExt(Narrow, I.getType()), Half - Distance));
      Replaced.emplace_back(&I);
    }
  }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Replaced);
}

} // namespace kcc::detail::simd
