// Gives each kernel the entry that runs one block on the CPU.
#pragma once

#include "config/Options.h"
#include "passes/device/Program.h"

namespace llvm {
class TargetMachine;
}

namespace kcc::detail {

/// Needs \p M, a copy of the program's IR, retargeted to the host. Leaves an abi::cpu_entry under
/// each kernel's `Entry`, with every primitive defined, and notes in each kernel which path its
/// barriers took.
void buildBlockEntries(llvm::Module &M, DeviceProgram &Program, llvm::TargetMachine &Machine,
                       SimdPolicy Policy);

} // namespace kcc::detail
