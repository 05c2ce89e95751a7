// Lowers the math in device IR, as config/intrinsics.toml and the --math profile direct.
#pragma once

#include "config/Options.h"
#include "config/Toolkit.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

namespace llvm {
class CallInst;
class Function;
class Module;
class TargetLibraryInfoImpl;
class TargetOptions;
} // namespace llvm

namespace kcc::detail {

/// Needs unoptimised NVPTX IR. Defines the math that all devices share, with internal linkage.
/// What it leaves undefined has a scalar signature that is valid on every device.
llvm::Error lowerCommonMath(llvm::Module &M, const Options &Opts);

/// Whether lowerGpuMath, and the C library on the CPU, will supply this function.
bool isLoweredPerDevice(const llvm::Function &Declaration);

/// Defines the remaining math for the GPU. Run it before optimising and again afterwards.
llvm::Error lowerGpuMath(llvm::Module &M, const Options &Opts, const Toolkit &Tools);

/// Whether the CPU's C library computes this call, from numbers of the type that it returns.
bool isLibraryMath(const llvm::CallInst &Call);

/// Lets the vectoriser use libmvec. \p CpuFeatures are names from runtime/abi/cpu_features.def.
void addVectorMath(llvm::TargetLibraryInfoImpl &Library, const Options &Opts,
                   llvm::ArrayRef<llvm::StringRef> CpuFeatures);

/// Sets the floating-point options of the NVPTX target machine.
void configureMath(llvm::TargetOptions &Target, const Options &Opts);

} // namespace kcc::detail
