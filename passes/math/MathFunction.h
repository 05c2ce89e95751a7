// Recognises the table's functions in IR.
#pragma once

#include "config/Intrinsics.h"

#include <llvm/ADT/StringRef.h>

#include <optional>

namespace llvm {
class Function;
class FunctionType;
class Instruction;
class LLVMContext;
} // namespace llvm

namespace kcc::detail {

/// A row of the table, for one type.
struct MathFunction {
  const Intrinsic *Row;
  bool IsFloat;

  llvm::StringRef cName() const { return IsFloat ? Row->FloatName : Row->Name; }
  /// The signature under NVPTX's ABI.
  llvm::FunctionType *type(llvm::LLVMContext &Context) const;

  static std::optional<MathFunction> named(llvm::StringRef CName);
  /// Matches a declaration that has both a C name from the table and its signature.
  static std::optional<MathFunction> declaredBy(const llvm::Function &F);
  /// Matches frem and LLVM's math intrinsics, on scalars or vectors of at most 64-bit numbers.
  static std::optional<MathFunction> computedBy(const llvm::Instruction &I);
};

} // namespace kcc::detail
