// Suits the calls that --check has put into a thread's code to loops over the threads.
#pragma once

#include "passes/cpu/Barriers.h"

namespace kcc::detail {

/// For a function that has been cut into \p Regions. Sets their `Places`.
void watchInLoops(llvm::Function &Thread, Cuts &Regions);

} // namespace kcc::detail
