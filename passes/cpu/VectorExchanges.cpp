#include "passes/cpu/VectorExchanges.h"

#include "passes/ir/Primitives.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace kcc::detail {

Value *shuffleInWarp(IRBuilderBase &B, Value *Values, Value *Sources) {
  // The sources of most shuffles turn out constant, and these moves then fold into one.
  Function &F = *B.GetInsertBlock()->getParent();
  const auto NewBlock = [&] { return BasicBlock::Create(B.getContext(), "shuffle", &F); };
  BasicBlock *Known = NewBlock(), *Unknown = NewBlock(), *After = NewBlock();
  B.CreateCondBr(B.CreateIntrinsic(Intrinsic::is_constant, Sources->getType(), Sources), Known,
                 Unknown);
  B.SetInsertPoint(Known);
  Value *Lanes = B.CreateAnd(Sources, WarpSize - 1), *Moved = PoisonValue::get(Values->getType());
  for (const unsigned Lane : seq(WarpSize))
    Moved = B.CreateInsertElement(
        Moved, B.CreateExtractElement(Values, B.CreateExtractElement(Lanes, Lane)), Lane);
  B.CreateBr(After);

  B.SetInsertPoint(Unknown);
  IRBuilder<> AtEntry(&F.getEntryBlock().front());
  Value *Arrays[3];
  std::ranges::generate(Arrays, [&] { return AtEntry.CreateAlloca(Values->getType()); });
  B.CreateStore(Values, Arrays[0]);
  B.CreateStore(Sources, Arrays[1]);
  callPrimitive(B, Primitive::CpuShuffleAll,
                {Arrays[0], Arrays[1], Arrays[2], ConstantPointerNull::get(B.getPtrTy()),
                 B.getInt64(WarpSize)});
  Value *Fetched = B.CreateLoad(Values->getType(), Arrays[2]);
  B.SetInsertPoint(B.CreateBr(After)->getSuccessor(0));
  PHINode *Result = B.CreatePHI(Values->getType(), 2);
  Result->addIncoming(Moved, Known);
  Result->addIncoming(Fetched, Unknown);
  return Result;
}

Value *voteInWarp(IRBuilderBase &B, Value *Votes) {
  return B.CreateVectorSplat(WarpSize, B.CreateBitCast(B.CreateIsNotNull(Votes), B.getInt32Ty()));
}

static bool worksOnVectors(const Instruction &I) {
  const auto IsNumber = [](const Value *V) {
    return V->getType()->isIntegerTy() || V->getType()->isFloatTy() || V->getType()->isDoubleTy();
  };
  if (const auto *Call = dyn_cast<IntrinsicInst>(&I))
    return IsNumber(Call) && all_of(Call->args(), IsNumber) &&
           (isa<MinMaxIntrinsic>(Call) ||
            is_contained({Intrinsic::minnum, Intrinsic::maxnum, Intrinsic::minimumnum,
                          Intrinsic::maximumnum, Intrinsic::fabs, Intrinsic::fmuladd},
                         Call->getIntrinsicID()));
  // A scan also applies the operator to lanes whose results it drops, so that must not trap.
  return isa<BinaryOperator, UnaryOperator, CastInst, CmpInst, SelectInst>(I) && !I.isIntDivRem() &&
         IsNumber(&I) && all_of(I.operands(), IsNumber);
}

bool hasVectorForm(const Function &Operator) {
  return Operator.size() == 1 && isa<ReturnInst>(Operator.front().back()) &&
         all_of(drop_end(Operator.front()), worksOnVectors);
}

bool ignoresOrder(const Function &Operator) {
  if (!hasVectorForm(Operator) || Operator.front().size() != 2)
    return false;
  const Instruction &Only = Operator.front().front();
  return Operator.front().back().getOperand(0) == &Only && Only.isCommutative() &&
         (isa<MinMaxIntrinsic>(Only) || Only.isAssociative()) &&
         isa<Argument>(Only.getOperand(0)) && isa<Argument>(Only.getOperand(1)) &&
         Only.getOperand(0) != Only.getOperand(1);
}

Value *applyToLanes(IRBuilderBase &B, Function &Operator, Value *Earlier, Value *Later) {
  const ElementCount Width = cast<VectorType>(Earlier->getType())->getElementCount();
  DenseMap<Value *, Value *> Wide{{Operator.getArg(0), Earlier}, {Operator.getArg(1), Later}};
  const auto Widened = [&](Value *Scalar) {
    return isa<Constant>(Scalar) ? B.CreateVectorSplat(Width, Scalar) : Wide.at(Scalar);
  };
  for (Instruction &I : drop_end(Operator.front())) {
    Type *Kind = VectorType::get(I.getType(), Width);
    if (auto *Call = dyn_cast<IntrinsicInst>(&I)) {
      Value *New =
          B.CreateIntrinsic(Kind, Call->getIntrinsicID(), map_to_vector(Call->args(), Widened));
      Wide[&I] = New;
      continue;
    }
    Instruction *Copy = I.clone();
    Copy->mutateType(Kind);
    Copy->dropPoisonGeneratingAnnotations(); // In another order, a partial sum may overflow.
    Copy->dropUnknownNonDebugMetadata();
    for (Use &Input : Copy->operands())
      Input.set(Widened(Input));
    Wide[&I] = B.Insert(Copy);
    Copy->setDebugLoc(B.getCurrentDebugLocation());
  }
  return Widened(Operator.front().back().getOperand(0));
}

Value *scanInWarp(IRBuilderBase &B, Value *Values, Function &Operator) {
  for (unsigned Distance = 1; Distance < WarpSize; Distance *= 2) {
    SmallVector<int, WarpSize> Below, Kept;
    for (const unsigned Lane : seq(WarpSize)) {
      Below.push_back(static_cast<int>(Lane < Distance ? Lane : Lane - Distance));
      Kept.push_back(static_cast<int>(Lane < Distance ? Lane : WarpSize + Lane));
    }
    Value *Both = applyToLanes(B, Operator, B.CreateShuffleVector(Values, Below), Values);
    Values = B.CreateShuffleVector(Values, Both, Kept);
  }
  return Values;
}

Value *reduceInWarp(IRBuilderBase &B, Value *Values, Function &Operator) {
  const bool MayFold = ignoresOrder(Operator);
  for (unsigned Pairs = WarpSize / 2; Pairs != 0; Pairs /= 2) {
    const auto Side = [&](unsigned Which) {
      return B.CreateShuffleVector(Values, MayFold ? createSequentialMask(Which * Pairs, Pairs, 0)
                                                   : createStrideMask(Which, 2, Pairs));
    };
    Value *Earlier = Side(0);
    Values = applyToLanes(B, Operator, Earlier, Side(1));
  }
  return B.CreateVectorSplat(WarpSize, B.CreateExtractElement(Values, uint64_t{0}));
}

} // namespace kcc::detail
