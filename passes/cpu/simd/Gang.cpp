#include "passes/cpu/simd/Gang.h"

#include "passes/cpu/LoopHints.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>

using namespace llvm;

namespace kcc::detail::simd {

Value *Gang::first(Value *Scalar) const { return Forms.lookup_or(Scalar, Form{Scalar}).First; }

Value *Gang::holds(Value *Scalar) {
  Value *Holds = Forms.lookup(Scalar).Holds;
  return Holds ? Holds : B.getTrue();
}

Value *Gang::advance(Value *First, Value *Lanes, int64_t Stride) {
  const bool IsPointer = First->getType()->isPtrOrPtrVectorTy();
  Type *Offset = IsPointer ? Lanes->getType()->getWithNewBitWidth(64) : First->getType();
  Value *Distance =
      B.CreateMul(B.CreateZExtOrTrunc(Lanes, Offset), ConstantInt::getSigned(Offset, Stride));
  return IsPointer ? B.CreatePtrAdd(First, Distance) : B.CreateAdd(First, Distance);
}

Value *Gang::pattern(Value *First, int64_t Stride) {
  if (Stride == 0)
    return B.CreateVectorSplat(Width, First);
  return advance(First->getType()->isPointerTy() ? First : B.CreateVectorSplat(Width, First),
                 laneNumbers(), Stride);
}

Value *Gang::vector(Value *Scalar) {
  Value *Vector = Forms.lookup(Scalar).Vector;
  return Vector ? Vector : pattern(first(Scalar), Known.of(*Scalar).Stride.value_or(0));
}

Value *Gang::lane(Value *Scalar, Value *Lane, unsigned Depth) {
  const Variation Own = Known.of(*Scalar);
  if (Own.isUniform())
    return first(Scalar);
  if (Own.Stride && !Own.IsGuess)
    return advance(first(Scalar), Lane, *Own.Stride);
  if (auto &I = cast<Instruction>(*Scalar); isCheaperByLane(I, Depth))
    return copy(I, [&](Value *Input) { return lane(Input, Lane, Depth + 1); });
  return B.CreateExtractElement(vector(Scalar), Lane);
}

bool Gang::addsUniform(const Instruction &I) const {
  return I.getOpcode() == Instruction::Add && I.getType()->isIntegerTy(64) &&
         any_of(I.operands(), [&](const Value *Term) { return Known.of(*Term).isUniform(); });
}

bool Gang::isCheaperByLane(const Instruction &I, unsigned Depth) const {
  constexpr unsigned MaxDepth = 10;
  return Depth < MaxDepth && (isa<GetElementPtrInst, ZExtInst, SExtInst>(I) || addsUniform(I) ||
                              (Known.of(I).IsGuess && isa<BinaryOperator>(I) && !I.isIntDivRem()));
}

Value *Gang::laneOrStandIn(Value *Scalar, unsigned Lane, StandIns &Filled) {
  if (!Active || Known.of(*Scalar).isUniform())
    return lane(Scalar, B.getInt32(Lane));
  if (auto &I = cast<Instruction>(*Scalar);
      (isa<GetElementPtrInst, ZExtInst, SExtInst>(I) || addsUniform(I)) &&
      !Forms.lookup(Scalar).First && !Filled.contains(Scalar))
    return copy(I, [&](Value *Input) { return laneOrStandIn(Input, Lane, Filled); });
  Value *&Lanes = Filled[Scalar];
  if (!Lanes)
    Lanes = B.CreateSelect(Active, vector(Scalar),
                           B.CreateVectorSplat(Width, lane(Scalar, firstLane(Active))));
  return B.CreateExtractElement(Lanes, Lane);
}

Value *Gang::activeMask() { return Active ? Active : Constant::getAllOnesValue(maskType()); }

Value *Gang::where(Value *Condition) {
  return Active ? B.CreateAnd(B.CreateFreeze(Condition), Active) : Condition;
}

Value *Gang::bits(Value *Mask) { return B.CreateBitCast(Mask, B.getIntNTy(Width)); }

Value *Gang::firstLane(Value *Mask) {
  return B.CreateBinaryIntrinsic(Intrinsic::cttz, B.CreateZExt(bits(Mask), B.getInt32Ty()),
                                 B.getTrue());
}

Value *Gang::lastActiveLane() {
  if (!Active)
    return B.getInt32(Width - 1);
  return B.CreateSub(B.getInt32(31),
                     B.CreateBinaryIntrinsic(
                         Intrinsic::ctlz, B.CreateZExt(bits(Active), B.getInt32Ty()), B.getTrue()));
}

Value *Gang::orElse(Value *Vector, Constant *Harmless) {
  return Active ? B.CreateSelect(Active, Vector, B.CreateVectorSplat(Width, Harmless)) : Vector;
}

Instruction *Gang::copy(Instruction &I, function_ref<Value *(Value *)> Input) {
  Instruction *Copy = I.clone();
  for (Use &Operand : Copy->operands())
    Operand.set(Input(Operand));
  // Scopes and access groups speak of one thread's pass through the scalar loop.
  Copy->dropUnknownNonDebugMetadata({LLVMContext::MD_tbaa, LLVMContext::MD_range});
  return B.Insert(Copy);
}

void Gang::enterLane(Value *Lane) {
  copy(EnterThread, [&](Value *Input) { return lane(Input, Lane); });
}

BasicBlock *Gang::newBlock(const Twine &Name) {
  return BasicBlock::Create(B.getContext(), Name, B.GetInsertBlock()->getParent());
}

AllocaInst *Gang::newLocal(Type *Kind) {
  BasicBlock &Entry = B.GetInsertBlock()->getParent()->getEntryBlock();
  return IRBuilder<>(&Entry, Entry.begin()).CreateAlloca(Kind);
}

Value *Gang::choose(Value *Usual, function_ref<Value *()> Fast, function_ref<Value *()> Slow) {
  if (Usual == B.getTrue())
    return Fast();
  BasicBlock *Ways[] = {newBlock("fast"), newBlock("slow")}, *Join = newBlock("");
  B.CreateCondBr(Usual, Ways[0], Ways[1], MDBuilder(B.getContext()).createBranchWeights(200, 1));
  Value *Results[2];
  for (const unsigned Way : {0, 1}) {
    B.SetInsertPoint(Ways[Way]);
    Results[Way] = Way == 0 ? Fast() : Slow();
    Ways[Way] = B.CreateBr(Join)->getParent();
  }
  B.SetInsertPoint(Join);
  if (!Results[0])
    return nullptr;
  PHINode *Result = B.CreatePHI(Results[0]->getType(), 2);
  for (const unsigned Way : {0, 1})
    Result->addIncoming(Results[Way], Ways[Way]);
  return Result;
}

void Gang::forEachActiveLane(function_ref<void(Value *)> Emit) {
  Value *All = B.CreateZExt(bits(activeMask()), B.getInt32Ty());
  BasicBlock *Before = B.GetInsertBlock(), *Body = newBlock("lane"), *After = newBlock("");
  B.CreateBr(Body);
  B.SetInsertPoint(Body);
  PHINode *Left = B.CreatePHI(B.getInt32Ty(), 2);
  Emit(B.CreateBinaryIntrinsic(Intrinsic::cttz, Left, B.getTrue()));
  Value *Rest = B.CreateAnd(Left, B.CreateSub(Left, B.getInt32(1)));
  Left->addIncoming(All, Before);
  Left->addIncoming(Rest, B.GetInsertBlock());
  keepAsItIs(*B.CreateCondBr(B.CreateIsNotNull(Rest), Body, After));
  B.SetInsertPoint(After);
}

Value *Gang::runByLane(Instruction &I) {
  const bool MayAskPosition = isa<CallInst>(I) && !isa<IntrinsicInst>(I);
  // Inserting at a lane that is not constant would go through memory each time.
  SmallVector<std::pair<Value *, AllocaInst *>> Results;
  forEachActiveLane([&](Value *Lane) {
    if (MayAskPosition)
      enterLane(Lane);
    Value *Own = copy(I, [&](Value *Input) { return lane(Input, Lane); });
    const auto Keep = [&](Value &Scalar, Value *Result) {
      Type *Slot = Result->getType();
      if (Slot->isIntegerTy())
        Slot = B.getIntNTy(I.getDataLayout().getTypeAllocSizeInBits(Slot));
      AllocaInst *Buffer = Results.emplace_back(&Scalar, newLocal(widen(Slot))).second;
      B.CreateStore(B.CreateZExtOrBitCast(Result, Slot), B.CreateInBoundsGEP(Slot, Buffer, Lane));
    };
    if (I.getType()->isStructTy())
      for (User *Field : I.users())
        Keep(*Field, B.CreateExtractValue(Own, cast<ExtractValueInst>(Field)->getIndices()));
    else if (!I.use_empty())
      Keep(I, Own);
  });
  if (MayAskPosition)
    enterLane(B.getInt32(0));
  for (const auto &[Scalar, Buffer] : Results)
    define(*Scalar,
           {.Vector = B.CreateTruncOrBitCast(B.CreateLoad(Buffer->getAllocatedType(), Buffer),
                                             widen(Scalar->getType()))});
  return Results.empty() || I.getType()->isStructTy() ? nullptr : vector(&I);
}

} // namespace kcc::detail::simd
