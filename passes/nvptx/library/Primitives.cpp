// The primitives on a GPU. The context is the argument header.
#include "passes/device/library/Primitives.h"

#define KCC_REGISTER(Name)                                                                         \
  (Axis == 0   ? __nvvm_read_ptx_sreg_##Name##_x()                                                 \
   : Axis == 1 ? __nvvm_read_ptx_sreg_##Name##_y()                                                 \
               : __nvvm_read_ptx_sreg_##Name##_z())

KCC_PRIMITIVE uint32_t kcc_device_thread_idx(int Axis) { return KCC_REGISTER(tid); }
KCC_PRIMITIVE uint32_t kcc_device_block_idx(int Axis) { return KCC_REGISTER(ctaid); }
KCC_PRIMITIVE uint32_t kcc_device_block_dim(int Axis) { return KCC_REGISTER(ntid); }
KCC_PRIMITIVE uint32_t kcc_device_grid_dim(int Axis) { return KCC_REGISTER(nctaid); }

KCC_PRIMITIVE uint64_t kcc_device_run_length(uint64_t /*Count*/) { return 1; }

KCC_PRIMITIVE const kcc::detail::abi::argument_header *kcc_device_header() {
  return static_cast<const kcc::detail::abi::argument_header *>(kcc_device_context());
}

KCC_PRIMITIVE void kcc_device_exit() { __nvvm_exit(); }
