#include "passes/cpu/simd/Method.h"

#include "passes/ir/Primitives.h"
#include "passes/math/Math.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace kcc::detail::simd {

Instruction *butterflyOf(Instruction &Access, const Variations &Known) {
  auto *Address = dyn_cast<GetElementPtrInst>(getLoadStorePointerOperand(&Access));
  const DataLayout &Layout = Access.getDataLayout();
  const unsigned Bits = getLoadStoreType(&Access)->getScalarSizeInBits();
  if (!Address || (Bits != 32 && Bits != 64) || Address->getNumIndices() != 1 ||
      !Known.of(*Address->getPointerOperand()).isUniform() ||
      Layout.getTypeAllocSizeInBits(Address->getSourceElementType()) != Bits)
    return nullptr;
  Value *Index = Address->getOperand(1);
  if (isa<ZExtInst, SExtInst>(Index))
    Index = cast<Instruction>(Index)->getOperand(0);
  if (Operator::getOpcode(Index) != Instruction::Xor || !Known.of(*Index).isVarying())
    return nullptr;
  auto *Flip = cast<Instruction>(Index);
  const Variation A = Known.of(*Flip->getOperand(0)), B = Known.of(*Flip->getOperand(1));
  const bool Fits = (A.IsAligned && B.isUniform()) || (B.IsAligned && A.isUniform());
  return Fits && !A.IsGuess && !B.IsGuess ? Flip : nullptr;
}

static Method methodOfAccess(Instruction &Access, const Variations &Known) {
  const Variation Address = Known.of(*getLoadStorePointerOperand(&Access));
  if (Known.interleavingOf(Access))
    return Method::Interleaved;
  if (Address.isUniform())
    return Known.of(*Access.getOperand(0)).isUniform() ? Method::Once : Method::LastLane;
  Type *Element = getLoadStoreType(&Access);
  const DataLayout &Layout = Access.getDataLayout();
  const auto Bytes = static_cast<int64_t>(Layout.getTypeAllocSize(Element).getFixedValue());
  if (!VectorType::isValidElementType(Element))
    return Method::ByLane;
  if (butterflyOf(Access, Known))
    return Method::Butterfly;
  // A vector would pack the bits of an i1 or an i24, where memory pads them.
  const bool IsDense = Layout.getTypeSizeInBits(Element) == Layout.getTypeAllocSizeInBits(Element);
  return IsDense && std::abs(Address.Stride.value_or(0)) == Bytes ? Method::Contiguous
                                                                  : Method::Scattered;
}

static Method methodOfCall(CallInst &Call, const Variations &Known) {
  if (Call.isLifetimeStartOrEnd() || isa<AssumeInst, NoAliasScopeDeclInst>(Call))
    return Method::Skip;
  if (primitiveOf(Call) == Primitive::CpuEnterThread)
    return Method::Once;
  if (isLibraryMath(Call))
    return Method::Library;
  const Intrinsic::ID Id = Call.getIntrinsicID();
  const bool HasVectorForm =
      isTriviallyVectorizable(Id) && !Call.getType()->isStructTy() &&
      all_of(Call.args(), [&](const Use &Argument) {
        return !isVectorIntrinsicWithScalarOpAtArg(Id, Argument.getOperandNo(), nullptr) ||
               Known.of(*Argument).isUniform();
      });
  return HasVectorForm ? Method::Vector : Method::ByLane;
}

Method methodOf(Instruction &I, const Variations &Known) {
  if (I.isAtomic() || I.isVolatile())
    return Method::ByLane;
  if (isa<ExtractValueInst>(I) && !Known.of(I).isUniform())
    return Method::Skip;
  if (isa<LoadInst, StoreInst>(I))
    return methodOfAccess(I, Known);
  if (const Variation Own = Known.of(I); Own.Stride && !I.getType()->isVoidTy())
    return all_of(inputsOf(I), [&](Value *V) { return Known.of(*V).isUniform(); }) &&
                   Own.isUniform()
               ? Method::Once
               : Method::Pattern;
  return isa<CallInst>(I) ? methodOfCall(cast<CallInst>(I), Known) : Method::Vector;
}

bool convertsLongIndex(const Instruction &I, const Variations &Known) {
  return isa<SIToFPInst, UIToFPInst>(I) && I.getOperand(0)->getType()->isIntegerTy(64) &&
         Known.of(*I.getOperand(0)).Stride > 0;
}

static bool mayWaitOnOthers(const Instruction &I) { return I.isAtomic() || I.isVolatile(); }

/// A lane that holds a lock would be masked off while the others spin.
static bool maySpin(const Instruction &I, const Step &Where) {
  if (!mayWaitOnOthers(I) || I.use_empty())
    return false;
  for (const Step *Loop = Where.Owner; Loop; Loop = Loop->Owner)
    if (Loop->Splits)
      return true;
  return false;
}

FunctionSet calleesUnlessFailing(Function &Root) {
  FunctionSet Reached = calleesOf(Root);
  if (Function *Stop = findPrimitive(*Root.getParent(), Primitive::Stop); Reached.contains(Stop))
    Reached.set_subtract(calleesOf(*Stop));
  return Reached;
}

static StringRef obstacleInCall(const CallInst &Call) {
  if (!Call.getCalledFunction())
    return "it calls through a pointer";
  if (isWatched(Call))
    return "--check must watch its accesses";
  for (const Function *F : calleesUnlessFailing(*Call.getCalledFunction())) {
    if (primitiveOf(*F) == Primitive::PrintLog)
      return "it prints";
    if (F->getIntrinsicID() == Intrinsic::stacksave)
      return "it has an array whose size is not constant";
    if (any_of(instructions(*F), mayWaitOnOthers))
      return "a helper that is not inlined has an atomic or volatile access";
  }
  return "";
}

static bool fitsLanes(Instruction &I, const Variations &Known) {
  const auto IsElement = [](const Value *V) {
    return VectorType::isValidElementType(V->getType());
  };
  if (isa<ExtractValueInst>(I))
    return IsElement(&I);
  if (I.getType()->isStructTy())
    return !isa<PHINode>(I) && methodOf(I, Known) == Method::ByLane &&
           all_of(I.users(), IsaPred<ExtractValueInst>);
  return IsElement(&I) && all_of(inputsOf(I), IsElement);
}

static StringRef obstacleIn(Instruction &I, const Step &Where, const Variations &Known) {
  if (I.isTerminator())
    return isa<BranchInst, SwitchInst>(I) ? "" : "it has a computed goto";
  if (isa<AllocaInst>(I))
    return "it has an array whose size is not constant";
  if (const auto *Call = dyn_cast<CallInst>(&I))
    if (const StringRef Obstacle = obstacleInCall(*Call); !Obstacle.empty())
      return Obstacle;
  if (maySpin(I, Where))
    return "its atomic or volatile accesses might wait for another thread";
  if (!I.getType()->isVoidTy() && !Known.of(I).isUniform() && !fitsLanes(I, Known))
    return "a struct or a vector that differs between threads is one value";
  return "";
}

StringRef findObstacle(const Flow &Control, const Variations &Known) {
  for (const Step &S : Control.steps())
    for (Instruction &I : *S.Block)
      if (const StringRef Obstacle = obstacleIn(I, S, Known); !Obstacle.empty())
        return Obstacle;
  return "";
}

} // namespace kcc::detail::simd
