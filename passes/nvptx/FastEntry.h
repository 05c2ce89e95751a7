// A second entry of a kernel, for the launches that the runtime finds to be ordinary: arguments
// that do not overlap, are aligned and have fewer than 2^31 elements.
#pragma once

#include "passes/nvptx/Conditions.h"
#include "passes/nvptx/Gpu.h"

namespace kcc::detail {

class Optimiser;

/// In bytes.
inline constexpr uint64_t WidestAccess = 16;
/// A position of a grid loop may pass its extent by this and still fit in 32 bits.
inline constexpr uint64_t MaxFlatThreads = 1 << 30;

/// Needs the primitives still undefined. Adds a thread function named by fastEntryName, unless it
/// would gain nothing.
void addFastThread(llvm::Function &Thread, const KernelDescription &Kernel, Optimiser &Opt);

/// What addFastThread has noted in the module, by the name of each kernel's general entry.
llvm::StringMap<FastEntry> fastEntriesOf(const llvm::Module &Lowered);

// The steps, in their order. Each changes the copy of the thread function.

/// Gives grid loops 32-bit counters, where conditions on the arguments can keep their extents
/// small. Needs the loops as the headers wrote them. Leaves their bounds for narrowArithmetic.
void narrowGridLoops(llvm::Function &Thread, Conditions &Required);

/// Does in 32 bits what is known to fit.
void narrowArithmetic(llvm::Function &Thread);

/// The calls that give a thread's number in a launch along x, and the number of threads.
struct Dealing {
  llvm::Instruction *Rank, *Count;
};

/// If all grid loops are element-wise, gives each thread runs of neighbouring iterations, whose
/// loads and stores come together. Needs the loops simplified but not rotated, and arguments that
/// do not overlap. Returns the length of a run, which is 1 if nothing changed.
unsigned widenGridLoops(llvm::Function &Thread, const KernelDescription &Kernel, Dealing Threads,
                        Conditions &Required);

/// Marks accesses to different arguments as independent, and loads of what nothing writes as
/// invariant. Returns whether any mark relies on arguments that do not overlap.
bool markIndependentAccesses(llvm::Function &Thread, const KernelDescription &Kernel);

} // namespace kcc::detail
