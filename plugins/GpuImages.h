// From the shared device IR to what a GPU loads.
#pragma once

#include "passes/nvptx/Gpu.h"
#include "passes/nvptx/Ptxas.h"

namespace kcc::detail {

struct GpuImages {
  std::vector<Ptx> Texts;    ///< Oldest architecture first.
  std::vector<Cubin> Cubins; ///< For the architectures that the user named, if there is a ptxas.
  Cubin Oldest;              ///< Empty if nothing needed it.
  std::string Emitted;       ///< The stage that --emit names, where the work then stopped.
};

llvm::Expected<GpuImages> buildGpuImages(const DeviceProgram &Program, const Options &Opts,
                                         bool WantsLines);

} // namespace kcc::detail
