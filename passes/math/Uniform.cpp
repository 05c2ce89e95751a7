#include "passes/math/Uniform.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace kcc::detail {
namespace {

Value *emitContraction(IntrinsicInst &MulAdd) {
  IRBuilder<> B(&MulAdd);
  Value *X = MulAdd.getArgOperand(0);
  Value *Y = MulAdd.getArgOperand(1);
  Value *Z = MulAdd.getArgOperand(2);
  // x86 computes a 16-bit fma in a wider type, which rounds twice.
  if (MulAdd.getType()->getScalarSizeInBits() < 32)
    return B.CreateFAdd(B.CreateFMul(X, Y), Z);
  return B.CreateFMA(X, Y, Z);
}

void replace(Instruction &Old, Value *New) {
  Old.replaceAllUsesWith(New);
  Old.eraseFromParent();
}

} // namespace

void saturateCasts(Function &F) {
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    if (!isa<FPToSIInst, FPToUIInst>(I))
      continue;
    Value *Source = I.getOperand(0);
    const auto Cast = isa<FPToSIInst>(I) ? Intrinsic::fptosi_sat : Intrinsic::fptoui_sat;
    replace(I, IRBuilder<>(&I).CreateIntrinsic(Cast, {I.getType(), Source->getType()}, {Source}));
  }
}

void keepFmaFused(Module &M) {
  for (Function &F : M)
    if (F.getIntrinsicID() == Intrinsic::fma)
      for (User *Call : F.users())
        cast<Instruction>(Call)->setHasAllowReassoc(false);
}

void makeArithmeticUniform(Module &M) {
  for (Function &F : M) {
    for (StringRef Licence : {"no-infs-fp-math", "no-nans-fp-math", "no-signed-zeros-fp-math",
                              "denormal-fp-math", "denormal-fp-math-f32", "reciprocal-estimates"})
      F.removeFnAttr(Licence);
    for (Instruction &I : make_early_inc_range(instructions(F))) {
      if (isa<FPMathOperator>(I))
        I.copyFastMathFlags(FastMathFlags());
      if (auto *Call = dyn_cast<IntrinsicInst>(&I);
          Call && Call->getIntrinsicID() == Intrinsic::fmuladd)
        replace(I, emitContraction(*Call));
    }
    saturateCasts(F);
  }
}

} // namespace kcc::detail
