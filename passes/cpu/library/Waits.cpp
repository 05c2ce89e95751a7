// Barriers and warp exchanges on the CPU, in both of their forms.
#include "passes/cpu/library/Context.h"

using namespace kcc::detail;
using abi::wait_kind;

constexpr uint64_t Lanes = 32;

// For a thread with its own stack, the runtime does the waiting.

[[gnu::always_inline]] static uint32_t wait(wait_kind Kind, uint32_t Value = 0, uint32_t Lane = 0) {
  return context().Thread->wait(context().Thread, Kind, Value, Lane);
}

KCC_WAIT void kcc_device_sync_block() { wait(wait_kind::block); }
KCC_WAIT void kcc_device_sync_warp() { wait(wait_kind::warp); }
KCC_WAIT void kcc_device_sync_grid() { wait(wait_kind::grid); }
KCC_WAIT uint32_t kcc_device_ballot(uint32_t Vote) { return wait(wait_kind::ballot, Vote); }
KCC_WAIT uint32_t kcc_device_shuffle(uint32_t Value, uint32_t Lane) {
  return wait(wait_kind::shuffle, Value, Lane);
}

// Code that loops over the threads calls these between two loops. Each array has room for whole
// warps. Running is null if no thread can have returned.

KCC_PRIMITIVE void kcc_cpu_enter_thread(uint32_t X, uint32_t Y, uint32_t Z) {
  context().ThreadIdx[0] = X;
  context().ThreadIdx[1] = Y;
  context().ThreadIdx[2] = Z;
}

KCC_PRIMITIVE void *kcc_cpu_thread_storage() { return context().Block->thread_storage; }
KCC_PRIMITIVE void kcc_cpu_sync_blocks() { context().Block->sync_grid(context().Block); }

extern "C" [[gnu::noinline]] bool kcc_cpu_all_running(const uint8_t *Running, uint64_t Threads) {
  uint8_t All = 1;
  for (uint64_t Thread = 0; Thread < Threads; ++Thread)
    All &= Running[Thread];
  return All != 0;
}

extern "C" [[gnu::noinline]] void
kcc_cpu_shuffle_all(const uint32_t *__restrict Values, const uint32_t *__restrict Sources,
                    uint32_t *__restrict Results, const uint8_t * /*Running*/, uint64_t Threads) {
  for (uint64_t Thread = 0; Thread < Threads; ++Thread)
    Results[Thread] = Values[Thread / Lanes * Lanes + Sources[Thread] % Lanes];
}

extern "C" [[gnu::noinline]] void kcc_cpu_ballot_all(const uint32_t *__restrict Votes,
                                                     const uint32_t * /*Unused*/,
                                                     uint32_t *__restrict Results,
                                                     const uint8_t *Running, uint64_t Threads) {
  for (uint64_t First = 0; First < Threads; First += Lanes) {
    const uint32_t Count = Threads - First < Lanes ? Threads - First : Lanes;
    uint32_t Mask = 0;
    for (uint32_t Lane = 0; Lane < Count; ++Lane)
      Mask |= uint32_t{(!Running || Running[First + Lane] != 0) && Votes[First + Lane] != 0}
              << Lane;
    for (uint32_t Lane = 0; Lane < Count; ++Lane)
      Results[First + Lane] = Mask;
  }
}
