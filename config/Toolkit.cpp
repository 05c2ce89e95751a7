#include "config/Toolkit.h"

#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <sstream>
#include <vector>

namespace kcc::detail {
namespace {

namespace fs = std::filesystem;

std::string environment(const char *Name) {
  const char *Value = std::getenv(Name);
  return Value ? Value : "";
}

/// \p Path if it is a file that allows \p Access, else an empty string.
std::string ifUsable(const fs::path &Path, int Access) {
  std::error_code Error;
  return fs::is_regular_file(Path, Error) && access(Path.c_str(), Access) == 0 ? Path : "";
}

/// The folder above the bin/ that really holds the ptxas on PATH.
std::string rootOfPtxasOnPath() {
  std::istringstream Folders(environment("PATH"));
  for (std::string Folder; std::getline(Folders, Folder, ':');) {
    std::string Ptxas = ifUsable(fs::path(Folder) / "ptxas", X_OK);
    std::error_code Error;
    if (!Ptxas.empty())
      return fs::canonical(Ptxas, Error).parent_path().parent_path();
  }
  return {};
}

std::vector<std::string> candidateRoots() {
  std::string Forced = environment("KCC_CUDA_PATH");
  if (Forced == "none")
    return {};
  if (!Forced.empty())
    return {Forced};
  // The last is Debian's, which keeps libdevice there and ptxas in /usr/bin.
  return {environment("CUDA_PATH"),
          environment("CUDA_HOME"),
          rootOfPtxasOnPath(),
          "/usr/local/cuda",
          "/opt/cuda",
          "/usr/lib/cuda"};
}

} // namespace

Toolkit findToolkit() {
  Toolkit Found;
  for (const fs::path Root : candidateRoots()) {
    if (Root.empty())
      continue;
    if (Found.Ptxas.empty())
      Found.Ptxas = ifUsable(Root / "bin/ptxas", X_OK);
    if (Found.Libdevice.empty())
      Found.Libdevice = ifUsable(Root / "nvvm/libdevice/libdevice.10.bc", R_OK);
  }
  return Found;
}

} // namespace kcc::detail
