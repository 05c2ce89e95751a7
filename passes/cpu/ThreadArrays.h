// The threads' copies of the variables that outlive a wait: one array for each variable, so that
// neighbouring threads have neighbouring elements.
#pragma once

#include "passes/cpu/Barriers.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

namespace kcc::detail {

class ThreadArrays {
public:
  /// Emits their addresses, for a block of \p Threads (an i64).
  ThreadArrays(llvm::IRBuilderBase &B, const Cuts &Regions, llvm::Value &Threads, bool MayUseStack);

  /// A variable of which the block has one copy stands for itself.
  llvm::Value *of(llvm::Value *Variable) const {
    return Arrays.lookup_or(Variable, Array{Variable, 0}).Base;
  }
  /// Maps each variable to the copy of one thread, given by its numbers in the block and the warp.
  void pickElements(llvm::Value *InBlock, llvm::Value *InWarp, llvm::ValueToValueMapTy &Copy) const;

  /// One more array, of a byte for each thread, with room for whole warps.
  llvm::Value *addBytes() { return place(1); }
  /// The same, with 1 for each thread that exists and 0 after them.
  llvm::Value *addOnes();

  /// How much of abi::cpu_block::thread_storage they take for each thread.
  uint64_t storageBytes() const { return StorageBytes; }

private:
  struct Array {
    llvm::Value *Base;
    uint64_t ElementBytes;
  };

  llvm::Value *place(uint64_t ElementBytes);

  llvm::IRBuilderBase &B;
  const Cuts &Regions;
  llvm::Value &Threads, &Capacity;
  uint64_t RoomOnStack, StorageBytes = 0;
  llvm::DenseMap<llvm::Value *, Array> Arrays;
};

} // namespace kcc::detail
