// The launch has checked that no argument which the kernel may write overlaps another.
#pragma once

#include "passes/ir/Program.h"

namespace kcc::detail {

/// Marks accesses to different arguments as independent, and loads of what nothing writes as
/// invariant. Returns whether any mark relies on arguments that do not overlap. Those with a
/// bit in \p InPlace may be the same memory.
bool markIndependentAccesses(llvm::Function &Thread, const KernelFacts &Kernel, uint64_t InPlace);

} // namespace kcc::detail
