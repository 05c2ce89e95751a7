// The calls that Watch.cpp puts into a kernel's CPU code.
#include "passes/check/Hints.h"
#include "passes/cpu/library/Context.h"

using namespace kcc::detail;

KCC_PRIMITIVE void kcc_device_watch_start(const char *const *Places) {
  checkedThread()->places = Places;
}
KCC_PRIMITIVE void kcc_device_watch_wait(uint32_t Place) { checkedThread()->wait_place = Place; }
KCC_PRIMITIVE void kcc_device_watch_call(uint32_t Place) { checkedThread()->call_place = Place; }
KCC_PRIMITIVE uint32_t kcc_device_watch_caller() { return checkedThread()->call_place; }

KCC_PRIMITIVE int64_t kcc_device_watch_stack(int64_t Bytes) {
  return checkedThread()->stack_bytes += Bytes;
}

/// Unless it is 0, \p Arguments has a bit for each argument that the address may come from.
KCC_PRIMITIVE bool kcc_device_watch_access(const void *Address, uint64_t Bytes, uint32_t Place,
                                           uint32_t Flags, uint64_t Arguments, uint32_t Hints) {
  const bool HasOwnStack = context().Thread != nullptr;
  const char *WrittenEnd =
      HasOwnStack ? checkedThread()->written_shared_end : context().Checked.written_shared_end;
  const uint64_t Watched =
      HasOwnStack ? checkedThread()->watched_arguments : context().Checked.watched_arguments;
  if (((Hints & hint::Quiet) && static_cast<const char *>(Address) + Bytes <= WrittenEnd) ||
      (Arguments != 0 && (Watched & Arguments) == 0))
    return false;
  if (Flags & abi::is_atomic)
    kcc_check_atomic(checkedThread(), Address, Bytes, Place, Flags);
  else if (Flags & abi::writes)
    kcc_check_write(checkedThread(), Address, Bytes, Place, Flags);
  else
    kcc_check_read(checkedThread(), Address, Bytes, Place, Flags);
  return (Flags & abi::may_stop_thread) && checkedThread()->must_stop;
}

KCC_PRIMITIVE void kcc_device_watch_fence(uint32_t Flags) {
  kcc_check_atomic(checkedThread(), nullptr, 0, 0, Flags);
}

KCC_PRIMITIVE void kcc_device_watch_iteration(uint32_t Rank, int64_t I, int64_t J, int64_t K) {
  kcc_check_iteration(checkedThread(), Rank, I, J, K);
}

KCC_PRIMITIVE void kcc_device_watch_loop(uint32_t Continues) {
  if (!Continues)
    kcc_check_iteration(checkedThread(), 0, 0, 0, 0);
}
