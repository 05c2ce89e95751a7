// Warp operations ask which lanes take part, by a ballot in which all vote yes: a roll call.
#pragma once

#include "passes/ir/Program.h"

namespace kcc::detail {

/// Where no thread leaves early, the block's shape answers that with no wait. Returns whether there
/// were any.
bool foldRollCalls(llvm::Function &Thread, std::array<uint32_t, 3> FixedBlock);

/// The same for a GPU, whose reductions and scans have roll calls inside.
void foldGpuRollCalls(llvm::Function &Thread, KernelFacts &Kernel);

} // namespace kcc::detail
