// A checked kernel's second copy, which leaves out the watches that a launch can do without.
#pragma once

#include "passes/ir/Facts.h"

#include <llvm/IR/Function.h>

namespace kcc::detail {

/// When that copy may run, as kcc_check_may_spare takes it.
struct Spared {
  uint64_t Unwritten = 0, Solitary = 0;
  bool Shared = false;

  bool any() const { return Unwritten != 0 || Solitary != 0 || Shared; }
};

Spared spareWatches(llvm::Function &Copy, const KernelFacts &Kernel);

/// Whether the instruction tells the checker anything, which it must do for one thread at a time.
bool isWatched(const llvm::Instruction &I);

} // namespace kcc::detail
