// The primitives that follow from a device's own. Linked into each device's library.
#include "passes/device/library/Primitives.h"

static uint64_t blockSize() {
  return kcc_device_block_dim(0) * kcc_device_block_dim(1) * kcc_device_block_dim(2);
}

KCC_PRIMITIVE uint64_t kcc_device_thread_rank() {
  const uint64_t Block =
      uint64_t{kcc_device_block_idx(2) * kcc_device_grid_dim(1) + kcc_device_block_idx(1)} *
          kcc_device_grid_dim(0) +
      kcc_device_block_idx(0);
  const uint32_t Thread =
      (kcc_device_thread_idx(2) * kcc_device_block_dim(1) + kcc_device_thread_idx(1)) *
          kcc_device_block_dim(0) +
      kcc_device_thread_idx(0);
  return Block * blockSize() + Thread;
}

KCC_PRIMITIVE uint64_t kcc_device_thread_count() {
  return uint64_t{kcc_device_grid_dim(2) * kcc_device_grid_dim(1)} * kcc_device_grid_dim(0) *
         blockSize();
}

KCC_PRIMITIVE bool kcc_device_grid_continues(bool More) { return More; }

KCC_PRIMITIVE kcc::detail::abi::device_log *kcc_device_print_log() {
  return kcc_device_header()->log;
}
