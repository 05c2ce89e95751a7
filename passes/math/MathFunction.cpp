#include "passes/math/MathFunction.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace kcc::detail {
namespace {

const Intrinsic *rowForLlvmName(StringRef Name) {
  for (const Intrinsic &Row : intrinsics())
    if (Row.LlvmName == Name && Row.Cpu != MathProvider::Header)
      return &Row;
  return nullptr;
}

} // namespace

FunctionType *MathFunction::type(LLVMContext &Context) const {
  Type *Real = IsFloat ? Type::getFloatTy(Context) : Type::getDoubleTy(Context);
  const auto Translate = [&](StringRef Name, Type *Complex) {
    return StringSwitch<Type *>(Name)
        .Case("T", Real)
        .Case("C", Complex)
        .Case("double", Type::getDoubleTy(Context))
        .Case("int", Type::getInt32Ty(Context))
        .Case("long", Type::getInt64Ty(Context))
        .Case("void", Type::getVoidTy(Context))
        .Default(PointerType::getUnqual(Context));
  };
  SmallVector<Type *> Parameters;
  for (const std::string &Name : Row->Parameters)
    Parameters.push_back(Translate(Name, PointerType::getUnqual(Context)));
  return FunctionType::get(Translate(Row->Result, StructType::get(Real, Real)), Parameters, false);
}

std::optional<MathFunction> MathFunction::named(StringRef CName) {
  const Intrinsic *Row = findMathFunction(CName);
  if (!Row)
    return std::nullopt;
  return MathFunction{Row, CName == Row->FloatName};
}

std::optional<MathFunction> MathFunction::declaredBy(const Function &F) {
  std::optional<MathFunction> Math = F.isDeclaration() ? named(F.getName()) : std::nullopt;
  if (Math && Math->type(F.getContext()) == F.getFunctionType())
    return Math;
  return std::nullopt;
}

std::optional<MathFunction> MathFunction::computedBy(const Instruction &I) {
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  if (!Call && I.getOpcode() != Instruction::FRem)
    return std::nullopt;
  Type *Real = I.getOperand(0)->getType()->getScalarType();
  if (!Real->isFloatingPointTy() || Real->getScalarSizeInBits() > 64)
    return std::nullopt;
  StringRef Name = "fmod";
  if (Call)
    Name = llvm::Intrinsic::getBaseName(Call->getIntrinsicID()).drop_front(strlen("llvm."));
  const Intrinsic *Row = rowForLlvmName(Name);
  if (!Row)
    return std::nullopt;
  return MathFunction{Row, !Real->isDoubleTy()};
}

} // namespace kcc::detail
