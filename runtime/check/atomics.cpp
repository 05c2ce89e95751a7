// What atomic operations and fences pass from thread to thread, by the rules of C++.
#include "runtime/check/findings.hpp"

namespace kcc::detail::check {
namespace {

/// A thread that has stopped at an uninitialised read may hold a lock, which others would await.
constexpr unsigned max_atomics_after_finding = 100000;

/// Adds all that is ordered before the thread's present.
void release(thread_state &self, knowledge &target) {
  const block_state &block = *self.block;
  const auto add_group = [&](const meeting &group, unsigned size) {
    const std::uint64_t first = rank_of(block.number, self.number / size * size);
    if (group.time > block.turn_time)
      target.add({first, first + size - 1, group.time});
    target.add(group.known);
  };
  add_group(block.barriers, max_threads);
  add_group(*self.warp, warp_size);
  target.add(self.acquired);
  const std::uint64_t rank = rank_of(block.number, self.number);
  target.add({rank, rank, self.tick()});
}

void fence(thread_state &self, std::uint32_t flags) {
  self.block->has_plain_threads = false;
  if (flags & abi::acquires) {
    self.acquired.add(self.seen);
    self.seen.clear();
  }
  if (flags & abi::releases)
    release(self, self.fenced);
}

void operate(thread_state &self, const void *variable, std::uint64_t bytes, std::uint32_t place,
             std::uint32_t flags) {
  const std::uintptr_t address = address_of(variable);
  release_table &table = self.block->shared.contains({address, address + bytes})
                             ? self.block->released
                             : self.launch->released;
  if (const auto found = table.empty() ? table.end() : table.find(address); found != table.end()) {
    self.block->has_plain_threads = false;
    if (flags & abi::reads)
      (flags & abi::acquires ? self.acquired : self.seen).add(found->second);
    else
      found->second.clear(); // Only updates continue a release sequence.
  }
  check_atomic_access(self, variable, bytes, place, flags);
  if (!(flags & abi::writes))
    return;
  if (flags & abi::releases)
    release(self, table[address]);
  else if (!self.fenced.empty())
    table[address].add(self.fenced);
}

} // namespace
} // namespace kcc::detail::check

extern "C" KCC_API void kcc_check_atomic(kcc::detail::abi::checked_thread *thread,
                                         const void *address, std::uint64_t bytes,
                                         std::uint32_t place, std::uint32_t flags) noexcept {
  using namespace kcc::detail::check;
  thread_state &self = *static_cast<thread_state *>(thread);
  if (self.launch->finding && ++self.launch->atomics_since_finding > max_atomics_after_finding)
    stop(self);
  guarded(self, [&] {
    if (bytes == 0)
      fence(self, flags);
    else
      operate(self, address, bytes, place, flags);
  });
}
