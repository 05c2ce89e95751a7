// From the shared device IR to PTX.
#pragma once

#include "config/Options.h"
#include "config/Toolkit.h"
#include "passes/device/Program.h"

namespace kcc::detail {

/// Optimised NVPTX IR, in which each kernel's `Entry` takes the argument block by value.
llvm::Expected<std::unique_ptr<llvm::Module>> lowerForGpu(const DeviceProgram &Program,
                                                          const Options &Opts, const Toolkit &Tools,
                                                          bool WantsLines);

struct Ptx {
  unsigned Arch = 0;
  unsigned Version = 0; ///< 63 for 6.3.
  std::string Text;
};

llvm::Expected<Ptx> emitPtx(const llvm::Module &Lowered, unsigned Arch, const Options &Opts);

/// Leaves what profilers and sanitizers need. Any more would make ptxas stop optimising.
void keepOnlyLines(llvm::Module &M);

/// Turns each query for shared memory into a variable of the shared address space.
void placeSharedMemory(llvm::Module &M, llvm::ArrayRef<SharedVariable> Variables);

/// A GPU has no atomics on a thread's own variables, which need none. Needs optimised code.
void lowerLocalAtomics(llvm::Module &M);

/// NVPTX drops the ordering of read-modify-write atomics, so fences must supply it.
void fenceOrderedAtomics(llvm::Module &M);

} // namespace kcc::detail
