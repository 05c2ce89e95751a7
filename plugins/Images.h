// Everything that a file's kernels were compiled to.
#pragma once

#include "passes/cpu/Cpu.h"
#include "passes/nvptx/Ptxas.h"

namespace kcc::detail {

struct Images {
  std::string SourceFile;
  std::vector<KernelDescription> Kernels;
  unsigned PtxArch = 0;
  std::string Ptx;
  std::vector<Cubin> Cubins;
  std::vector<CpuCode> Cpu;
};

} // namespace kcc::detail
