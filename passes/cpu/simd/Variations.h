// How each value of a thread loop differs between neighbouring threads.
#pragma once

#include "passes/cpu/BlockPlan.h"
#include "passes/cpu/simd/Flow.h"
#include "passes/cpu/simd/OwnArrays.h"
#include "passes/ir/Facts.h"

#include <llvm/IR/Instructions.h>

namespace kcc::detail::simd {

/// A gang's first thread is a multiple of its width, which divides the second of these.
inline constexpr unsigned UsualLanes = abi::gang_block, MaxLanes = 2 * UsualLanes;

struct Variation {
  /// The step from one active lane's value to the next lane's, in the value's own wrapping
  /// arithmetic; bytes for a pointer. Empty if there is no such pattern.
  std::optional<int64_t> Stride;
  /// The pattern is only likely, and code must test it at run time.
  bool IsGuess = false;
  /// The stride is 1, and no multiple of the most lanes lies after the first lane's value and at or
  /// before the last one's.
  bool IsAligned = false;

  bool isUniform() const { return Stride == 0 && !IsGuess; }
  bool isVarying() const { return !Stride; }
  bool isStrided() const { return Stride && *Stride != 0; }
  bool operator==(const Variation &) const = default;
};

/// Of a call, its arguments; of anything else, its operands.
llvm::User::op_range inputsOf(llvm::Instruction &I);

class Variations {
public:
  /// \p Seeds are the thread's index and the addresses of its own variables. Needs LCSSA form.
  /// Also finds where lanes part in \p Control. The results hold for up to \p MostLanes lanes.
  Variations(Flow &Control, const BlockPlan &Kernel,
             const llvm::DenseMap<const llvm::Value *, Variation> &Seeds,
             InterleavedAccesses Interleaved, unsigned MostLanes);

  /// What is defined outside the loop is uniform.
  Variation of(const llvm::Value &V) const { return Known.lookup_or(&V, Variation{0}); }

  /// Null unless \p Access is to a local array that the lanes interleave.
  const Interleaving *interleavingOf(const llvm::Value &Access) const {
    const auto Found = Interleaved.find(&Access);
    return Found == Interleaved.end() ? nullptr : &Found->second;
  }

  /// Whether \p V is the start of a span argument, whose elements are at least that large.
  bool startsSpan(const llvm::Value &V, uint64_t LeastElementBytes) const;
  bool isLikelyOne(const llvm::Value &V) const;

  /// Whether lanes that come to \p Merge together may bring values from different edges or times.
  bool blends(const llvm::PHINode &Merge) const;

private:
  /// Whether no active lane has wrapped round on the way to this strided value.
  bool extendsExactly(const llvm::Value &Narrow, bool IsSigned, unsigned Depth = 0) const;
  Variation derive(llvm::Instruction &I) const;
  Variation deriveMerge(const llvm::PHINode &Merge) const;
  Variation deriveCall(llvm::CallInst &Call) const;
  Variation deriveArithmetic(const llvm::BinaryOperator &I) const;
  Variation deriveAddress(const llvm::GetElementPtrInst &Address) const;
  Variation deriveUniformChoice(const llvm::Value &A, const llvm::Value &B) const;
  Variation deriveChoice(const llvm::Value &A, const llvm::Value &B) const;

  const Flow &Control;
  const BlockPlan &Kernel;
  const InterleavedAccesses Interleaved;
  const int64_t MostLanes;
  llvm::DenseMap<const llvm::Value *, Variation> Known;
};

} // namespace kcc::detail::simd
