// A file's device code in IR, as the passes hand it to one another.
#pragma once

#include "frontend/Description.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/Error.h>

namespace kcc::detail {

struct SharedVariable {
  uint64_t Bytes; ///< A multiple of the alignment.
  llvm::Align Alignment;
  uint64_t DeclaredBytes = 0; ///< Without the padding.
};

/// Each kernel's `Entry` names a function `void(ptr Arguments)` of the module, which runs one
/// thread. Those are the only functions with external linkage.
struct DeviceProgram {
  std::unique_ptr<llvm::Module> IR;
  std::vector<KernelDescription> Kernels;
  std::vector<SharedVariable> Shared;
  /// The files whose lines mean something to the user.
  std::vector<std::string> UserFiles;

  llvm::Function &threadFunction(const KernelDescription &Kernel) const {
    return *IR->getFunction(Kernel.Entry);
  }

  /// The one of those files that holds this scope, or null.
  const std::string *userFileOf(const llvm::DIScope &Scope) const;

  /// The innermost frame of the instruction that lies in one of those files, else its innermost.
  SourcePlace placeOf(const llvm::Instruction &I) const;
};

} // namespace kcc::detail
