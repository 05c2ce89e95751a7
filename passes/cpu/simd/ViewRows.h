// A thread that walks along a row of a view takes steps of the view's last stride. Lanes can only
// load several elements of each row at once if they know that this is 1.
#pragma once

#include "passes/ir/Facts.h"

#include <llvm/IR/Function.h>

namespace kcc::detail::simd {

/// A view's last stride, which is 1 unless the view is sliced or transposed.
bool isLastStride(const llvm::Value &V, const KernelFacts &Kernel);

/// Gives each such loop a copy for strides of 1.
void copyLoopsAlongViews(llvm::Function &Thread, const KernelFacts &Kernel);

} // namespace kcc::detail::simd
