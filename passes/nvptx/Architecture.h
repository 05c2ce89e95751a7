// The GPU architectures that kcc can target.
#pragma once

#include <llvm/Support/Error.h>

namespace kcc::detail {

llvm::Error checkGpuArch(unsigned Arch);

/// The oldest PTX version that has \p Arch, so that the oldest drivers accept it: 63 for 6.3.
unsigned ptxVersion(unsigned Arch);

inline std::string gpuName(unsigned Arch) { return "sm_" + std::to_string(Arch); }
inline std::string ptxFeature(unsigned Version) { return "+ptx" + std::to_string(Version); }

} // namespace kcc::detail
