#include "passes/device/Program.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Instruction.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

using namespace llvm;

namespace kcc::detail {

char PlacedError::ID = 0;

static std::string normalised(StringRef Directory, StringRef File) {
  SmallString<256> Path = File;
  if (!Directory.empty())
    sys::path::make_absolute(Directory, Path);
  if (sys::fs::make_absolute(Path))
    return File.str();
  sys::path::remove_dots(Path, /*remove_dot_dot=*/true);
  return std::string(Path);
}

SourcePlace DeviceProgram::placeOf(const Instruction &I) const {
  const DILocation *Innermost = I.getDebugLoc();
  if (!Innermost)
    return {};
  for (const DILocation *Frame = Innermost; Frame; Frame = Frame->getInlinedAt()) {
    const std::string Path = normalised(Frame->getDirectory(), Frame->getFilename());
    for (const std::string &File : UserFiles)
      if (Frame->getLine() != 0 && normalised("", File) == Path)
        return {File, Frame->getLine()};
  }
  return {normalised(Innermost->getDirectory(), Innermost->getFilename()), Innermost->getLine()};
}

} // namespace kcc::detail
