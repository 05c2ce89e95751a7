// From the shared device IR to PTX.
#pragma once

#include "config/Options.h"
#include "config/Toolkit.h"
#include "passes/device/Program.h"

namespace kcc::detail {

/// Optimised NVPTX IR, in which each kernel's `Entry` takes the argument block by value.
llvm::Expected<std::unique_ptr<llvm::Module>>
lowerForGpu(const DeviceProgram &Program, const Options &Opts, const Toolkit &Tools);

llvm::Expected<std::string> emitPtx(llvm::Module &M, const Options &Opts);

/// Turns each query for shared memory into a variable of the shared address space.
void placeSharedMemory(llvm::Module &M, llvm::ArrayRef<SharedVariable> Variables);

/// NVPTX drops the ordering of read-modify-write atomics, so fences must supply it.
void fenceOrderedAtomics(llvm::Module &M);

} // namespace kcc::detail
