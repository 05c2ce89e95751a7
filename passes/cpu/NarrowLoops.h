#pragma once

#include <llvm/IR/PassManager.h>

namespace kcc::detail {

/// Turns `for (i < n) if (i < m) ...` into `for (i < min(n, m)) ...`. Thread loops often have that
/// form, and then skip their idle threads and need no masks. Needs loops in simplified form.
struct NarrowLoops : llvm::PassInfoMixin<NarrowLoops> {
  static llvm::PreservedAnalyses run(llvm::Function &F, llvm::FunctionAnalysisManager &Analyses);
};

} // namespace kcc::detail
