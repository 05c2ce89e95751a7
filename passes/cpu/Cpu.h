// From the shared device IR to x86 code that runs one block at a time.
#pragma once

#include "config/Options.h"
#include "passes/cpu/Variants.h"
#include "passes/device/Program.h"

#include <llvm/ADT/StringMap.h>

namespace kcc::detail {

struct Vectorisation {
  bool Succeeded = false;
  std::string WhyNot;
};

/// One variant's optimised IR. The host's own back end turns it into machine code.
struct CpuCode {
  CpuVariant Variant;
  std::string Bitcode;
  llvm::StringMap<Vectorisation> ByEntry; ///< Filled only for --report.

  /// The abi::cpu_entry of a kernel in the bitcode.
  std::string symbolOf(const KernelDescription &Kernel) const {
    return Kernel.Entry + "." + Variant.Name;
  }
};

struct HostTarget {
  llvm::Triple Triple;
  bool WantsLineTables = false;
};

/// Also notes in each kernel what its CPU code needs of the runtime.
llvm::Expected<std::vector<CpuCode>> lowerForCpu(DeviceProgram &Program, const Options &Opts,
                                                 const HostTarget &Host);

} // namespace kcc::detail
