// Tells from the first and the last lane that all agree on a condition, such as `i < n`. That is
// far cheaper than a test of the mask.
#pragma once

#include "passes/cpu/simd/Gang.h"

namespace kcc::detail::simd {

/// Whether the condition only compares strided values with uniform ones.
bool followsPatterns(const llvm::Value &Condition, const Variations &Known);

/// For such a condition, an i1 that is true only if all lanes have that value, and usually then.
llvm::Value *allAgree(Gang &G, llvm::Value &Condition, bool OnTrue);

} // namespace kcc::detail::simd
