// The compiler's part of --check.
#pragma once

#include "config/Options.h"
#include "passes/device/Program.h"

namespace kcc::detail {

/// Needs unoptimised code. Adds the bounds checks, and returns a copy for watchOnCpu, in which
/// each access that the source makes to shared or global memory is marked.
std::unique_ptr<llvm::Module> addChecks(DeviceProgram &Program);

/// Needs that copy as the program's code, and the original accepted. Leaves code for the CPU alone,
/// which reports its accesses, iterations and waits to the runtime.
void watchOnCpu(DeviceProgram &Program, Options &ForCpu);

} // namespace kcc::detail
