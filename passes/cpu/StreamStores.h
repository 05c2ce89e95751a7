// A plain store first reads its cache line. For output that the kernel never reads, in a launch too
// large for the cache, that is wasted traffic, which non-temporal stores avoid.
#pragma once

#include "frontend/Description.h"

#include <llvm/IR/PassManager.h>

namespace kcc::detail {

/// Needs the kernel's optimised entry. Gives vector stores that fill whole cache lines a
/// non-temporal twin, which runs if abi::cpu_block::exceeds_cache and the alignment allow.
void streamStores(llvm::Function &Entry, const KernelDescription &Kernel,
                  llvm::FunctionAnalysisManager &Analyses);

} // namespace kcc::detail
