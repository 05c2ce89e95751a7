#include "passes/math/Uniform.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace kcc::detail {
namespace {

Value *emitContraction(IRBuilder<> &B, IntrinsicInst &MulAdd) {
  Value *X = MulAdd.getArgOperand(0);
  Value *Y = MulAdd.getArgOperand(1);
  Value *Z = MulAdd.getArgOperand(2);
  // x86 computes a 16-bit fma in a wider type, which rounds twice.
  if (MulAdd.getType()->getScalarSizeInBits() < 32)
    return B.CreateFAdd(B.CreateFMul(X, Y), Z);
  return B.CreateFMA(X, Y, Z);
}

/// The replacement for an instruction whose result depends on the device, or null.
Value *emitUniform(Instruction &I) {
  IRBuilder<> B(&I);
  if (isa<FPToSIInst, FPToUIInst>(I)) {
    Value *Source = I.getOperand(0);
    return B.CreateIntrinsic(isa<FPToSIInst>(I) ? Intrinsic::fptosi_sat : Intrinsic::fptoui_sat,
                             {I.getType(), Source->getType()}, {Source});
  }
  if (auto *Call = dyn_cast<IntrinsicInst>(&I);
      Call && Call->getIntrinsicID() == Intrinsic::fmuladd)
    return emitContraction(B, *Call);
  return nullptr;
}

} // namespace

void makeArithmeticUniform(Module &M) {
  for (Function &F : M) {
    for (StringRef Licence : {"no-infs-fp-math", "no-nans-fp-math", "no-signed-zeros-fp-math",
                              "denormal-fp-math", "denormal-fp-math-f32", "reciprocal-estimates"})
      F.removeFnAttr(Licence);
    for (Instruction &I : make_early_inc_range(instructions(F))) {
      if (isa<FPMathOperator>(I))
        I.copyFastMathFlags(FastMathFlags());
      if (Value *Replacement = emitUniform(I)) {
        I.replaceAllUsesWith(Replacement);
        I.eraseFromParent();
      }
    }
  }
}

} // namespace kcc::detail
