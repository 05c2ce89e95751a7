// How each value of a thread loop differs between neighbouring threads.
#pragma once

#include "frontend/Description.h"
#include "passes/cpu/Calls.h"
#include "passes/cpu/simd/Flow.h"

#include <llvm/IR/Instructions.h>

namespace kcc::detail::simd {

/// A gang's first thread is a multiple of its width, which divides this.
inline constexpr unsigned MaxLanes = abi::gang_block;

struct Shape {
  /// The step from one active lane's value to the next lane's, in the value's own wrapping
  /// arithmetic; bytes for a pointer. Empty if there is no such pattern.
  std::optional<int64_t> Stride;
  /// The pattern is only likely, and code must test it at run time.
  bool IsGuess = false;
  /// The stride is 1, and no multiple of MaxLanes lies after the first lane's value and at or
  /// before the last one's.
  bool IsAligned = false;

  bool isUniform() const { return Stride == 0; }
  bool isVarying() const { return !Stride; }
  bool isStrided() const { return Stride && *Stride != 0; }
  bool operator==(const Shape &) const = default;
};

/// Of a call, its arguments; of anything else, its operands.
llvm::User::op_range inputsOf(llvm::Instruction &I);

class Shapes {
public:
  /// \p Seeds are the thread's index and the addresses of its own variables. Needs LCSSA form.
  /// Also finds where lanes part in \p Control.
  Shapes(Flow &Control, const KernelDescription &Kernel,
         const llvm::DenseMap<const llvm::Value *, Shape> &Seeds);

  /// What is defined outside the loop is uniform.
  Shape of(const llvm::Value &V) const { return Known.lookup_or(&V, Shape{0}); }

  /// A view's last stride, which is 1 unless the view is sliced or transposed.
  bool isLikelyOne(const llvm::Value &V) const;

  /// Whether lanes that come to \p Merge together may bring values from different edges or times.
  bool blends(const llvm::PHINode &Merge) const;

private:
  Shape derive(llvm::Instruction &I) const;
  Shape deriveMerge(const llvm::PHINode &Merge) const;
  Shape deriveCall(llvm::CallInst &Call) const;
  Shape deriveArithmetic(const llvm::BinaryOperator &I) const;
  Shape deriveAddress(const llvm::GetElementPtrInst &Address) const;
  Shape deriveChoice(const llvm::Value &A, const llvm::Value &B) const;

  const Flow &Control;
  const KernelDescription &Kernel;
  llvm::DenseMap<const llvm::Value *, Shape> Known;
};

} // namespace kcc::detail::simd
