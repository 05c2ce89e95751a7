// The functions that the runtime calls, round the code of a block or of a thread.
#pragma once

#include "frontend/Description.h"

#include <llvm/IR/Module.h>

namespace kcc::detail {

/// Needs the context passed as a parameter. Leaves an abi::cpu_entry under the kernel's `Entry`.
/// If there is a \p Twin, its code runs in blocks that have its `FixedBlock`.
void addEntry(llvm::Module &M, const KernelDescription &Kernel, const KernelDescription *Twin);

} // namespace kcc::detail
