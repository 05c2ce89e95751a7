// Gives each kernel the entry that runs one block on the CPU.
#pragma once

#include "config/Options.h"
#include "passes/device/Program.h"

namespace llvm {
class TargetMachine;
}

namespace kcc::detail {

/// Needs \p M retargeted to the host. Leaves an abi::cpu_entry under each kernel's `Entry`, with
/// every primitive defined, and notes in each kernel which path its barriers took.
void buildBlockEntries(llvm::Module &M, llvm::MutableArrayRef<KernelDescription> Kernels,
                       llvm::TargetMachine &Machine, SimdPolicy Policy);

} // namespace kcc::detail
