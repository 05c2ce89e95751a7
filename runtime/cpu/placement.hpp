// Linux may keep waking a worker on the processor of the thread that woke it, while another is
// idle. Such a worker moves away once, and later wake-ups then find it there. Nothing stays pinned.
#pragma once

#include <sched.h>

#include <array>
#include <atomic>
#include <cstdint>

namespace kcc::detail::cpu {

/// The processors that the threads of the latest launch run on.
class placement {
public:
  /// For the launching thread, which never moves.
  void start();
  /// Moves the calling worker to a free processor that it may use, if its own is taken.
  void join();

private:
  static constexpr int word_bits = 64;

  /// Returns whether the calling thread's processor was free.
  bool claim();

  std::array<std::atomic<std::uint64_t>, CPU_SETSIZE / word_bits> taken_{};
};

} // namespace kcc::detail::cpu
