// What the CPU code of a kernel knows about the thread that it is running.
#pragma once

#include "passes/common/library/Primitives.h"
#include "runtime/abi/check.hpp"

namespace kcc::detail {

struct CpuContext {
  const abi::argument_header *Header;
  const abi::cpu_block *Block;
  abi::cpu_thread *Thread; ///< Null in code that loops over the threads itself.
  /// Where each [[shared]] variable of the file lies in the block's shared memory.
  const uint32_t *SharedOffsets;
  uint32_t StaticSharedBytes;
  uint32_t RunLength; ///< For every grid loop; 0 lets each choose.
  uint32_t GangSize;  ///< The lanes that deal grid loops together, where the block allows.
  mutable uint32_t ThreadIdx[3];
  mutable abi::checked_block Checked; ///< Under --check, where `Thread` is null.
  mutable const abi::checked_block *LatestChecked;
};

[[gnu::always_inline]] inline const CpuContext &context() {
  return *static_cast<const CpuContext *>(kcc_device_context());
}

[[gnu::always_inline]] inline abi::checked_thread *checkedThread() {
  const CpuContext &Own = context();
  if (Own.Thread)
    return static_cast<abi::checked_thread *>(Own.Thread);
  const uint32_t *Extents = Own.Block->block_dim;
  const uint32_t Number =
      (Own.ThreadIdx[2] * Extents[1] + Own.ThreadIdx[1]) * Extents[0] + Own.ThreadIdx[0];
  return reinterpret_cast<abi::checked_thread *>(Own.Checked.threads +
                                                 Number * Own.Checked.thread_bytes);
}

} // namespace kcc::detail
