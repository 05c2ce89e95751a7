// What the CPU back end decides about a kernel.
#pragma once

#include "config/Options.h"
#include "passes/cpu/Barriers.h"
#include "passes/cpu/SpareWatches.h"

namespace llvm {
class TargetMachine;
}

namespace kcc::detail {

/// How the threads of a block wait for one another.
enum class BarrierPath {
  None,    ///< They never do.
  Loops,   ///< The code between two waits is a loop over the threads.
  General, ///< Each thread has a stack, and the runtime switches between them.
};

/// What the descriptor and --report need to know.
struct CpuKernel {
  BarrierPath Path = BarrierPath::None;
  std::string WhyGeneral = {};
  /// How many threads run as the lanes of a vector; 0 if none do.
  uint32_t Lanes = 0;
  std::string WhyNoLanes = {}; ///< Empty if that was not tried.
  uint32_t GangFlags = 0;      ///< Those of abi::kernel_flags that concern gangs.
  uint64_t ThreadStorageBytes = 0;
  uint64_t LocalBytes = 0;
  SourcePlace CostliestLine = {}; ///< Only for --report.
};

/// What a kernel can expect of lanes.
enum class Prospect {
  None,
  LikeLlvms, ///< LLVM can vectorise its grid loops, but only where a thread's runs are long.
  Good,
};

/// One function on its way to running a block, and what each pass leaves for the next. The facts
/// are the kernel's, except that a copy for one shape of block has its own `Entry` and
/// `FixedBlock`.
struct BlockPlan : KernelFacts {
  SimdPolicy Policy = SimdPolicy::Auto;
  llvm::TargetMachine *Machine = nullptr;
  CpuKernel Result = {};

  Prospect OfLanes = Prospect::None;
  /// Whether a run of a grid loop may go to several neighbouring threads, and to how many it does.
  bool KeepsGangs = false;
  uint32_t GangSize = 1;
  Cuts Regions = {};
  WarpOrder Warps = WarpOrder::Together; ///< As the regions have it, once they are loops.
  /// The variables that the threads take turns with.
  llvm::SmallVector<llvm::AllocaInst *> Private = {};

  /// The plan of a copy that serves the usual launch, or null.
  std::unique_ptr<BlockPlan> QuickCopy = nullptr;
  /// For such a copy: whether it is only for the `LikelyBlock`, and what it does not watch.
  bool HasLikelyShape = false;
  Spared Unwatched = {};

  bool isChecked() const { return (Flags & abi::checked) != 0; }
};

/// The passes of the same names, for a function that has not taken the general path.
namespace planning {
void inlineBarrierCallers(llvm::Function &Thread, BlockPlan &Plan);
void boundPositions(llvm::Function &Thread, BlockPlan &Plan);
void prepareForLanes(llvm::Function &Thread, BlockPlan &Plan);
void putThreadsInside(llvm::Function &Thread, BlockPlan &Plan);
/// Small arrays become registers once their loops are unrolled, and then need no storage.
void unrollAndPromote(llvm::Function &Thread, BlockPlan &Plan);
/// The same for longer loops. What they load can then leave the loops round them.
void unrollForLanes(llvm::Function &Thread, BlockPlan &Plan);
void foldRollCalls(llvm::Function &Thread, BlockPlan &Plan);
void copyLoopsAlongViews(llvm::Function &Thread, BlockPlan &Plan);
void separateLanes(llvm::Function &Thread, BlockPlan &Plan);
void splitAtBarriers(llvm::Function &Thread, BlockPlan &Plan);
void wrapInThreadLoops(llvm::Function &Thread, BlockPlan &Plan);
void vectoriseThreadLoops(llvm::Function &Block, BlockPlan &Plan);
} // namespace planning

} // namespace kcc::detail
