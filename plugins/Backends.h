// Generates each device's code on a thread of its own, while Clang goes on with the host's.
#pragma once

#include "passes/device/ModuleTask.h"
#include "plugins/GpuImages.h"
#include "plugins/Images.h"

namespace kcc::detail {

/// All that the back ends need. It refers to nothing of Clang's, which they may not touch.
struct BackendInput {
  Options Opts;
  HostTarget Host;
  std::unique_ptr<llvm::LLVMContext> Context;
  DeviceProgram Program;
  std::unique_ptr<llvm::Module> Debuggable; ///< What the CPU runs under -O0 -g.
  std::unique_ptr<llvm::Module> Watched;    ///< What it runs under --check.
};

class Backends {
public:
  /// Starts the work. Under --emit there is none for the CPU.
  explicit Backends(BackendInput Given);

  /// Gives the GPU's error before the CPU's, whichever came first.
  llvm::Error wait();

  /// These need a wait without an error.
  const GpuImages &gpu() const { return Gpu; }
  void copyTo(Images &Compiled) const;

private:
  void buildForCpu();

  BackendInput In;
  GpuImages Gpu;
  std::vector<CpuCode> Cpu;
  std::string CpuFailure;
  // Last, so that the threads start after the rest is made, and end before it is destroyed.
  ModuleTask GpuTask;
  std::optional<Task> CpuTask;
};

} // namespace kcc::detail
