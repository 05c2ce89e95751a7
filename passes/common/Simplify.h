// LLVM's passes that make the code fit for kcc's analyses.
#pragma once

#include <llvm/IR/Module.h>

namespace kcc::detail {

/// Inlines generously and promotes variables to registers, but leaves loops as they are.
void simplify(llvm::Module &M);

/// Brings each thread function into its entry. LLVM's pipelines would optimise it in both places.
void inlineWrappers(llvm::Module &M);

} // namespace kcc::detail
