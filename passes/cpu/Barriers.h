// Turns the function of one thread into the function of a whole block, with loops for barriers.
// A "wait" is a barrier or an exchange: a shuffle, a ballot, a reduction or a scan.
#pragma once

#include <llvm/IR/Function.h>
#include <llvm/IR/Instructions.h>

namespace kcc::detail {

/// Splitting sees only the waits in the kernel's own body. Returns why some must stay in helpers,
/// or an empty string.
llvm::StringRef inlineBarrierCallers(llvm::Function &Thread);

/// How the warps of a block come to their own waits.
enum class WarpOrder {
  Together, ///< All at the same one, like a barrier.
  OneByOne, ///< Each runs up to the block's next wait before the next warp starts.
  InTurns,  ///< The code chooses who goes on next. See WarpTurns.h.
};

/// What splitAtBarriers leaves for wrapInThreadLoops.
struct Cuts {
  /// Each ends its block, whose one successor starts a region and has no other predecessor.
  llvm::SmallVector<llvm::CallInst *> Waits;
  /// Variables that outlive a cut. Each thread needs its own copy of these.
  llvm::SmallVector<llvm::AllocaInst *> PerThread;
  /// The part of those that hold saved registers, whose addresses go nowhere.
  llvm::SmallVector<llvm::AllocaInst *> Saved;
  /// The part of those that outlive only waits of a warp that runs alone. 32 copies serve all.
  llvm::SmallVector<llvm::AllocaInst *> PerLane;
  /// One copy of these serves the block. They are read only at the start of a region.
  llvm::SmallVector<llvm::AllocaInst *> Uniform;
  /// Some threads may return while others go on to a wait.
  bool ThreadsMayLeave = false;
  WarpOrder Warps = WarpOrder::Together;
  /// Under --check, the table of places, as abi::checked_thread has it. Otherwise null.
  llvm::Value *Places = nullptr;
};

/// Cuts a kernel into regions that contain no wait. Needs barriers inlined. Leaves no register
/// live across a cut, and exchanges as calls on per-thread variables.
/// Fails, with the function's meaning unchanged, unless all threads that wait for the block at once
/// provably wait at the same place, and the warps suit an order that is allowed.
std::optional<Cuts> splitAtBarriers(llvm::Function &Thread, bool MayTakeTurns, bool MayRunOneByOne);

/// Runs each region for all threads of the block before the next one starts.
/// Returns the bytes of abi::cpu_block::thread_storage that it needs for each thread.
uint64_t wrapInThreadLoops(llvm::Function &Thread, const Cuts &Regions,
                           std::array<uint32_t, 3> FixedBlock);

} // namespace kcc::detail
