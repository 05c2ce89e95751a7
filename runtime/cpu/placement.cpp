#include "runtime/cpu/placement.hpp"

namespace kcc::detail::cpu {

bool placement::claim() {
  const int own = sched_getcpu();
  if (own < 0 || own >= CPU_SETSIZE)
    return true;
  const std::uint64_t bit = std::uint64_t{1} << own % word_bits;
  return (taken_[own / word_bits].fetch_or(bit, std::memory_order_relaxed) & bit) == 0;
}

void placement::start() {
  for (auto &word : taken_)
    word.store(0, std::memory_order_relaxed);
  claim();
}

void placement::join() {
  cpu_set_t allowed;
  if (claim() || sched_getaffinity(0, sizeof allowed, &allowed) != 0)
    return;
  cpu_set_t free = allowed;
  for (int word = 0; word < CPU_SETSIZE / word_bits; ++word)
    for (auto bits = taken_[word].load(std::memory_order_relaxed); bits != 0; bits &= bits - 1)
      CPU_CLR(word * word_bits + __builtin_ctzll(bits), &free);
  if (CPU_COUNT(&free) == 0 || sched_setaffinity(0, sizeof free, &free) != 0)
    return;
  sched_setaffinity(0, sizeof allowed, &allowed);
  claim();
}

} // namespace kcc::detail::cpu
