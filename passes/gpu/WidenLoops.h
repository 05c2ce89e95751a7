// With runs of 4, `for (i = rank; i < n; i += threads) body(i)` becomes
//
//   for (i = 4 * rank; i + 4 <= n; i += 4 * threads) { loads; body(i) ... body(i + 3); stores; }
//   for (; i < n; ++i) body(i);
//
// so which thread gets an index does not depend on n.
#pragma once

#include "passes/gpu/Conditions.h"
#include "passes/ir/Facts.h"

namespace kcc::detail {

/// In bytes.
inline constexpr uint64_t WidestAccess = 16;

/// The calls that give a thread's number in a launch along x, and the number of threads.
struct Dealing {
  llvm::Instruction *Rank, *Count;
};

struct Widening {
  unsigned Run = 1;     ///< It is 1 if nothing changed.
  uint64_t InPlace = 0; ///< As abi::launch_hints::in_place.
};

/// If all grid loops are element-wise, gives each thread runs of neighbouring iterations, whose
/// loads and stores come together. Needs the loops simplified but not rotated, and arguments that
/// do not overlap.
Widening widenGridLoops(llvm::Function &Thread, const KernelFacts &Kernel, Dealing Threads,
                        Conditions &Required);

} // namespace kcc::detail
