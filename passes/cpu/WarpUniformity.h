// Which values of a thread function are the same in all lanes of a warp.
#pragma once

#include "passes/common/Uniformity.h"

namespace kcc::detail {

/// Needs rows of whole warps, and the lanes separated. \p ToWait has all waits as its goals.
Divergence divergenceInWarp(llvm::Function &Thread, const GoalFlow &ToWait, Races Assumption);

/// Whether a loop may look for something that another warp has yet to do.
bool mayPoll(llvm::Function &Thread);

} // namespace kcc::detail
