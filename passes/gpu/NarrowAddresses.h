// The index of an element of a small argument fits in 32 bits, whatever it is computed from. So
// `u(y - 1, x + 1)` becomes `(data + int(y * stride + x)) - stride + 1`, and all neighbours share
// the part in brackets.
#pragma once

#include "passes/gpu/Conditions.h"
#include "passes/ir/Facts.h"

namespace kcc::detail {

/// Rewrites the addresses that have a 64-bit product. Returns whether there were any, which then
/// rely on abi::small_arguments. Needs the loads from the block simplified.
bool narrowAddresses(llvm::Function &Thread, const KernelFacts &Kernel, Conditions &Required);

} // namespace kcc::detail
