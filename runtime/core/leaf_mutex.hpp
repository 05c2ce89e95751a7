#pragma once

#include <pthread.h>

#include <mutex>

namespace kcc::detail {

/// The mutex of the process-wide state `Tag`. It is held across fork, so the child finds that
/// state whole. Never take another lock of the runtime while holding it.
template <class Tag> std::mutex &leaf_mutex() {
  static constinit std::mutex mutex;
  [[maybe_unused]] static const int registered =
      pthread_atfork([] { mutex.lock(); }, [] { mutex.unlock(); }, [] { mutex.unlock(); });
  return mutex;
}

} // namespace kcc::detail
