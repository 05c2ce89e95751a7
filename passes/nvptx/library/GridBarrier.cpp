// sync_grid on a GPU. It counts threads that have returned or failed as arrived, so it never hangs.
#include "passes/nvptx/library/Context.h"

using kcc::detail::gpuContext;

namespace {

// The grid's state is one word: blocks that wait, blocks that have left, and barriers passed.
constexpr uint64_t OneWaiting = 1, OneLeft = 1ULL << 21, OnePassed = 1ULL << 42;
constexpr uint64_t CountMask = OneLeft - 1;

uint64_t &gridState() { return kcc_device_header()->log->grid_barrier; }

/// Whoever completes the count releases those that wait. Returns the state before \p Step.
/// Every change of the state is an update, so whoever sees the last has seen each block's release.
[[gnu::always_inline]] uint64_t count(uint64_t Step) {
  const uint64_t Blocks =
      uint64_t{kcc_device_grid_dim(0)} * kcc_device_grid_dim(1) * kcc_device_grid_dim(2);
  const uint64_t Before = __atomic_fetch_add(&gridState(), Step, __ATOMIC_RELEASE);
  const uint64_t Waiting = (Before + Step) & CountMask,
                 Left = (Before + Step) / OneLeft & CountMask;
  if (Left == Blocks)
    __atomic_store_n(&gridState(), 0, __ATOMIC_RELAXED);
  else if (Waiting + Left == Blocks)
    __atomic_fetch_add(&gridState(), OnePassed - Waiting, __ATOMIC_RELAXED);
  return Before;
}

} // namespace

KCC_WAIT void kcc_gpu_join_grid() {
  if ((kcc_device_thread_idx(0) | kcc_device_thread_idx(1) | kcc_device_thread_idx(2)) == 0)
    *gpuContext().Block = {
        kcc_device_block_dim(0) * kcc_device_block_dim(1) * kcc_device_block_dim(2), 0};
  kcc_device_sync_block();
}

KCC_PRIMITIVE void kcc_gpu_leave_grid() {
  if (__atomic_fetch_sub(&gpuContext().Block->Running, 1, __ATOMIC_ACQ_REL) == 1)
    count(OneLeft);
}

KCC_WAIT void kcc_device_sync_grid() {
  uint32_t &HasDelegate = gpuContext().Block->HasDelegate;
  kcc_device_sync_block();
  // Any thread may have returned, so the first to ask waits for the block.
  const bool IsDelegate = __atomic_exchange_n(&HasDelegate, 1, __ATOMIC_RELAXED) == 0;
  if (IsDelegate) {
    const uint64_t Passed = count(OneWaiting) / OnePassed;
    while (__atomic_load_n(&gridState(), __ATOMIC_RELAXED) / OnePassed == Passed) {
    }
    __atomic_thread_fence(__ATOMIC_ACQUIRE);
  }
  kcc_device_sync_block();
  if (IsDelegate)
    __atomic_store_n(&HasDelegate, 0, __ATOMIC_RELAXED);
}
