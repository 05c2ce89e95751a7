// What code that loops over the threads tells the checker about its block.
#include "passes/cpu/library/Context.h"

using namespace kcc::detail;

KCC_PRIMITIVE void kcc_cpu_watch_block(const char *const *Places) {
  context().LatestChecked = kcc_check_block(context().Block, Places);
  context().Checked = *context().LatestChecked;
}

KCC_PRIMITIVE void kcc_cpu_watch_wait(abi::wait_kind Kind) {
  kcc_check_wait(context().Block, Kind);
  context().Checked.written_shared_end = context().LatestChecked->written_shared_end;
}

KCC_PRIMITIVE void kcc_cpu_leave_loop() { kcc_check_iteration(checkedThread(), 0, 0, 0, 0); }

KCC_PRIMITIVE bool kcc_cpu_may_spare(const abi::cpu_block *Block, uint64_t Unwritten,
                                     uint64_t Solitary, uint32_t Shared) {
  return kcc_check_may_spare(Block, Unwritten, Solitary, Shared != 0);
}
