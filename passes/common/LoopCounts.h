// Tells a launch how to work out the lengths of its parallel loops from its arguments.
#pragma once

#include "passes/ir/Program.h"

namespace kcc::detail {

/// Sets KernelFacts::LoopCounts. A wrong count would cost only time, so it ignores overflow.
void estimateLoopCounts(llvm::Function &Thread, KernelFacts &Kernel);

} // namespace kcc::detail
