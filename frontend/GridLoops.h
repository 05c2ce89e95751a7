// The rules for what a grid loop may contain.
#pragma once

#include "frontend/Reach.h"

namespace kcc::detail {

/// Whether any of these uses leads to a grid loop.
bool leadsToGridLoop(const Reach &Reached, llvm::ArrayRef<Use> Uses);

void checkGridLoops(const Reach &Reached);

} // namespace kcc::detail
