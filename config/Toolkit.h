// The optional parts of the CUDA toolkit on this machine.
#pragma once

#include <string>

namespace kcc::detail {

/// A path is empty where that part is missing.
struct Toolkit {
  std::string Ptxas;
  std::string Libdevice;
};

/// Looks under KCC_CUDA_PATH alone if that is set ("none" finds nothing). Otherwise tries
/// CUDA_PATH, CUDA_HOME, the ptxas on PATH and the usual installation folders.
Toolkit findToolkit();

} // namespace kcc::detail
