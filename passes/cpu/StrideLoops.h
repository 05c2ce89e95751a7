// In `for (j = thread; j < n; j += block)` each gang would run its whole loop before the next, and
// touch one cache line in each stride. With a barrier in each round, the threads are the inner
// loop:
//
//   for (first = 0; first + block <= n; first += block) { body(first + thread); sync_block(); }
//   for (j = first + thread; j < n; j += block) body(j);
#pragma once

#include <llvm/IR/Function.h>

namespace kcc::detail {

/// Needs the loops as the source wrote them, with their tests first.
void putThreadsInsideStrideLoops(llvm::Function &Thread, std::array<uint32_t, 3> FixedBlock);

} // namespace kcc::detail
