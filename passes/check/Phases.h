// Finds the accesses to shared memory that cannot race, which are most of those to a tile.
#pragma once

#include "passes/check/Objects.h"

#include <llvm/ADT/DenseSet.h>

namespace kcc::detail {

/// Needs the accesses marked. Between two barriers, gives the markers of the plain reads of shared
/// memory if nothing there writes it, and those of the atomic updates if nothing else uses it. That
/// all threads of a block come from the same barrier is checked at run time.
llvm::DenseSet<const llvm::Instruction *> findQuietAccesses(llvm::Function &Thread,
                                                            const ObjectFinder &Objects);

/// Whether the kernel has a fence, or an atomic operation that acquires or releases.
bool mayOrderByAtomics(llvm::Function &Thread);

} // namespace kcc::detail
