// How the CPU code of a kernel built with --check tells the runtime what it does.
// Part of the versioned format.
#pragma once

#include "runtime/abi/descriptor.hpp"

namespace kcc::detail::abi {

/// What `run_threads` gives each thread of a `checked` kernel. A place is an index into `places`.
struct checked_thread : cpu_thread {
  /// A bit for each of the first 64 memory arguments whose memory some argument may write. If the
  /// kernel writes nowhere else, reads through the others need not be reported.
  uint64_t watched_arguments;
  /// The block had written all its shared memory below this address before its latest barrier.
  const char *written_shared_end;
  /// Set by the kernel as it starts: "file:line" for each place. Place 0 is an unknown one.
  const char *const *places;
  /// Set by the kernel before each wait. No two waits have the same.
  uint32_t wait_place;
  /// For the kernel's own use: the user's line that called the running library function.
  uint32_t call_place;
  /// Also the kernel's own, from `data_version` on: what its calls would take of a GPU's stack.
  int64_t stack_bytes;
  /// Set by an access with `may_stop_thread`. The thread must then return at once.
  bool must_stop;
};

/// For code that loops over a block's threads itself. They all wait at the same places.
struct checked_block {
  char *threads; ///< The checked_thread of each, `thread_bytes` apart.
  uint64_t thread_bytes;
  uint64_t watched_arguments;     ///< As for a thread.
  const char *written_shared_end; ///< Likewise. The threads' own is not kept up.
};

enum access_flags : uint32_t {
  reads = 1U << 0,
  writes = 1U << 1,
  is_atomic = 1U << 2,
  acquires = 1U << 3,
  releases = 1U << 4,
  /// The address, or whether the access happens, may depend on which thread runs it.
  follows_thread = 1U << 5,
  /// The caller looks at `must_stop` afterwards.
  may_stop_thread = 1U << 6,
};

/// The flags' bits from here up hold a number of bytes. The access reads uninitialised memory if
/// it covers a piece of that size with no byte written; with 0 it never does.
inline constexpr uint32_t piece_shift = 16;

} // namespace kcc::detail::abi

// After a finding, these leave the block's code as `abandon` does.
extern "C" {

/// Before a plain access.
void kcc_check_read(kcc::detail::abi::checked_thread *, const void *address, uint64_t bytes,
                    uint32_t place, uint32_t flags) noexcept;
void kcc_check_write(kcc::detail::abi::checked_thread *, const void *address, uint64_t bytes,
                     uint32_t place, uint32_t flags) noexcept;
/// After an atomic operation, or with no bytes after a fence.
void kcc_check_atomic(kcc::detail::abi::checked_thread *, const void *address, uint64_t bytes,
                      uint32_t place, uint32_t flags) noexcept;
/// The thread starts the iteration of a grid loop whose indices are the last `rank` of these.
/// With rank 0 it leaves the loop.
void kcc_check_iteration(kcc::detail::abi::checked_thread *, uint32_t rank, int64_t i, int64_t j,
                         int64_t k) noexcept;

/// Code that loops over the threads calls this first, in place of `run_threads`.
const kcc::detail::abi::checked_block *kcc_check_block(const kcc::detail::abi::cpu_block *,
                                                       const char *const *places) noexcept;
/// It calls this at each wait, which is not for the grid, and at its end as if for a ballot.
void kcc_check_wait(const kcc::detail::abi::cpu_block *, kcc::detail::abi::wait_kind) noexcept;

/// Whether the block may leave some accesses unreported. Bits stand for memory arguments: no
/// argument may write the `unwritten` ones, and no element of a `solitary` one may overlap any
/// other element. With `shared`, an earlier block must have run.
bool kcc_check_may_spare(const kcc::detail::abi::cpu_block *, uint64_t unwritten, uint64_t solitary,
                         bool shared) noexcept;
}
