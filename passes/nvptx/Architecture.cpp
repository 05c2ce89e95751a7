#include "passes/nvptx/Architecture.h"

#include <llvm/ADT/StringExtras.h>

namespace kcc::detail {

constexpr std::pair<unsigned, unsigned> FirstPtxVersions[] = {
    {75, 63}, {80, 70},  {86, 71},  {87, 74},  {88, 90},  {89, 78},
    {90, 78}, {100, 86}, {103, 88}, {110, 90}, {120, 87}, {121, 88}};

unsigned ptxVersion(unsigned Arch) {
  for (const auto &[Known, Version] : FirstPtxVersions)
    if (Known == Arch)
      return Version;
  return 0;
}

llvm::Error checkGpuArch(unsigned Arch) {
  if (ptxVersion(Arch) != 0)
    return llvm::Error::success();
  const auto Names = llvm::map_range(llvm::make_first_range(FirstPtxVersions), gpuName);
  return llvm::createStringError("unknown --gpu-arch '" + gpuName(Arch) + "'; choose from " +
                                 llvm::join(Names, ", "));
}

} // namespace kcc::detail
