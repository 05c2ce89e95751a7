// What happens between two loops over the threads, once they have come to a wait.
#pragma once

#include "passes/cpu/Barriers.h"
#include "runtime/abi/descriptor.hpp"

#include <llvm/IR/IRBuilder.h>

namespace kcc::detail {

/// For a wait as splitAtBarriers leaves it.
abi::wait_kind kindOf(const llvm::CallInst &Wait);

/// For a wait as splitAtBarriers leaves it, or as it finds it.
bool isWaitOfBlock(const llvm::CallInst &Wait);

/// Whether the wait is served for one warp at a time.
inline bool isWaitOfOneWarp(const llvm::CallInst &Wait, const Cuts &Regions) {
  return Regions.Warps == WarpOrder::OneByOne && !isWaitOfBlock(Wait);
}

/// Emits the wait's work for the threads that have a byte other than 0 in \p Present, or for all if
/// that is a null pointer. \p ArrayOf gives the array of all threads' copies of a variable.
void performWait(llvm::IRBuilderBase &B, llvm::CallInst &Wait, llvm::Value &Present,
                 llvm::Value &Threads, llvm::function_ref<llvm::Value *(llvm::Value *)> ArrayOf);

/// A constant array of turns::Wait.
llvm::Constant *tableOfWaits(llvm::ArrayRef<llvm::CallInst *> Waits);

} // namespace kcc::detail
