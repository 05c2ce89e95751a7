#include "passes/math/WideCasts.h"

#include "passes/math/Libraries.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace kcc::detail {
namespace {

/// LLVM itself expands the casts of wider integers.
bool isWide(const Type *Integer) {
  return Integer->isIntegerTy() && Integer->getIntegerBitWidth() > 64 &&
         Integer->getIntegerBitWidth() <= 128;
}

Value *callLibrary(IRBuilder<> &B, const Twine &Name, Type *Result, Value *Argument) {
  Module &M = *B.GetInsertBlock()->getModule();
  return B.CreateCall(
      M.getOrInsertFunction((math_prefix::Kcc + Name).str(), Result, Argument->getType()),
      Argument);
}

Value *emitToInteger(Instruction &Cast, bool Signed) {
  if (!isWide(Cast.getType()))
    return nullptr;
  IRBuilder<> B(&Cast);
  Value *Real = B.CreateFPCast(Cast.getOperand(0), B.getDoubleTy());
  return B.CreateTrunc(callLibrary(B, Signed ? "to_int128" : "to_uint128", B.getInt128Ty(), Real),
                       Cast.getType());
}

Value *emitToReal(Instruction &Cast, bool Signed) {
  if (!isWide(Cast.getOperand(0)->getType()))
    return nullptr;
  IRBuilder<> B(&Cast);
  const bool IsDouble = Cast.getType()->isDoubleTy();
  Value *Real =
      callLibrary(B, Twine(Signed ? "from_int128" : "from_uint128") + (IsDouble ? "" : "f"),
                  IsDouble ? B.getDoubleTy() : B.getFloatTy(),
                  B.CreateIntCast(Cast.getOperand(0), B.getInt128Ty(), Signed));
  return B.CreateFPCast(Real, Cast.getType());
}

Value *emitReplacement(Instruction &I) {
  if (isa<FPToSIInst, FPToUIInst>(I))
    return emitToInteger(I, isa<FPToSIInst>(I));
  if (isa<SIToFPInst, UIToFPInst>(I))
    return emitToReal(I, isa<SIToFPInst>(I));
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  if (Call && is_contained({Intrinsic::fptosi_sat, Intrinsic::fptoui_sat}, Call->getIntrinsicID()))
    return emitToInteger(I, Call->getIntrinsicID() == Intrinsic::fptosi_sat);
  return nullptr;
}

} // namespace

void lowerWideCasts(Module &M) {
  for (Function &F : M)
    for (Instruction &I : make_early_inc_range(instructions(F)))
      if (Value *Replacement = emitReplacement(I)) {
        I.replaceAllUsesWith(Replacement);
        I.eraseFromParent();
      }
}

} // namespace kcc::detail
