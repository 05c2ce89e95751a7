// Loads whose lanes lie a fixed distance apart: a field of structs, or a column of a tile. They
// stay whole through optimisation, so that those of neighbouring fields can then be made together.
#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/PassManager.h>

namespace kcc::detail::simd {

/// Emits a placeholder. All its lanes are loaded. \p Stride is in bytes.
llvm::Value *loadStrided(llvm::IRBuilderBase &B, llvm::VectorType *Kind, llvm::Value *First,
                         int64_t Stride, llvm::Align Alignment);

bool isStridedLoad(const llvm::Value &V);

/// Replaces the placeholders. Neighbouring fields take one load for each lane, and a transpose.
struct LowerStridedLoads : llvm::PassInfoMixin<LowerStridedLoads> {
  static llvm::PreservedAnalyses run(llvm::Function &F, llvm::FunctionAnalysisManager &Analyses);
  static bool isRequired() { return true; }
};

} // namespace kcc::detail::simd
