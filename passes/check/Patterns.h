// Finds the accesses that follow a pattern, so that the checker need not see each of them.
#pragma once

#include "passes/check/Objects.h"
#include "passes/ir/Divergence.h"

namespace kcc::detail {

/// Needs the accesses marked. Gives bits of Hints.h for the markers of a thread function.
/// \p ByThread tells what may differ if another thread were to run the same iteration.
llvm::DenseMap<const llvm::Instruction *, uint32_t> findPatterns(llvm::Function &Thread,
                                                                 const KernelFacts &Kernel,
                                                                 const ObjectFinder &Objects,
                                                                 const Divergence &ByThread);

} // namespace kcc::detail
