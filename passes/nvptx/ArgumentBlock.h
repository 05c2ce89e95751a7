// What a thread function reads from its argument block, and which arguments its pointers come from.
#pragma once

#include "frontend/Description.h"

#include <llvm/IR/Instructions.h>

#include <bitset>

namespace kcc::detail {

/// Where \p V was loaded from, if that is a fixed place in its thread function's argument block.
std::optional<uint32_t> blockOffsetOf(const llvm::Value &V);

/// Every such load.
llvm::SmallVector<llvm::LoadInst *> blockLoadsOf(llvm::Function &Thread);

/// By their places in KernelDescription::Memory.
using ArgumentSet = std::bitset<abi::max_disjoint_arguments>;

/// The memory that an address may lie in.
struct Origins {
  ArgumentSet Arguments;
  bool Elsewhere = false; ///< Local, shared or constant memory, which no argument overlaps.
  bool Unknown = false;   ///< Anywhere at all.

  bool isOnlyArguments() const { return Arguments.any() && !Elsewhere && !Unknown; }
  Origins &operator|=(const Origins &Other);
};

struct Footprint {
  Origins Reads, Writes;
  /// It may order this thread's accesses with those of the host or of another kernel.
  bool Synchronises = false;
};

/// Needs the primitives still undefined, and at most abi::max_disjoint_arguments in \p Kernel.
Footprint footprintOf(const llvm::Instruction &I, const KernelDescription &Kernel);

/// The arguments that a launch checks for overlap with all others.
ArgumentSet writableArguments(const KernelDescription &Kernel);

} // namespace kcc::detail
