// The primitives on the CPU.
#include "passes/cpu/library/Context.h"

using namespace kcc::detail;

KCC_PRIMITIVE uint32_t kcc_device_thread_idx(int Axis) { return context().ThreadIdx[Axis]; }
KCC_PRIMITIVE uint32_t kcc_cpu_warp_start() { return context().ThreadIdx[0] & ~31U; }
KCC_PRIMITIVE uint32_t kcc_device_block_idx(int Axis) { return context().Block->block_idx[Axis]; }
KCC_PRIMITIVE uint32_t kcc_device_block_dim(int Axis) { return context().Block->block_dim[Axis]; }
KCC_PRIMITIVE uint32_t kcc_device_grid_dim(int Axis) { return context().Block->grid_dim[Axis]; }

/// A block that does not divide into whole gangs has gangs of one.
KCC_PRIMITIVE uint32_t kcc_device_gang_size() {
  const uint32_t Wanted = context().GangSize;
  return (kcc_device_block_dim(0) & (Wanted - 1)) == 0 ? Wanted : 1;
}

/// One run for each gang. Long runs are whole multiples of any vector loop's step.
KCC_PRIMITIVE uint64_t kcc_device_run_length(uint64_t Count) {
  constexpr uint64_t Step = 64, LongRun = 8 * Step;
  if (context().RunLength != 0)
    return context().RunLength;
  if (Count == 0)
    return 1;
  const uint64_t Even = (Count - 1) / kcc_device_gang_count() + 1;
  const uint64_t Unit = Even < LongRun ? kcc_device_gang_size() : Step;
  return (Even + Unit - 1) & -Unit;
}

KCC_PRIMITIVE const abi::argument_header *kcc_device_header() { return context().Header; }

KCC_PRIMITIVE void *kcc_device_shared(uint32_t Number) {
  return static_cast<char *>(context().Block->shared) + context().SharedOffsets[Number];
}

KCC_PRIMITIVE void *kcc_device_dynamic_shared() {
  return static_cast<char *>(context().Block->shared) + context().StaticSharedBytes;
}

KCC_PRIMITIVE uint32_t kcc_device_dynamic_shared_bytes() {
  return context().Block->dynamic_shared_bytes;
}

KCC_PRIMITIVE void kcc_device_exit() {
  context().Block->abandon(context().Block);
  __builtin_unreachable();
}
