#include "runtime/cpu/pool.hpp"

#include "runtime/core/leaf_mutex.hpp"
#include "runtime/cpu/placement.hpp"
#include "runtime/cpu/workers.hpp"

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <xmmintrin.h>

#include <algorithm>

namespace kcc::detail::cpu {
namespace {

/// Bridges the gap between launches in a loop, and is too short to matter when idle.
constexpr std::chrono::microseconds spin_time(50);

/// A counter that threads can wait on. std::atomic::wait has no control of the spin, and cannot
/// wake a given number of threads.
class watched_counter {
public:
  std::atomic<std::uint32_t> value = 0;

  /// Gives whether it had to sleep.
  bool wait_while(std::uint32_t old) {
    const auto deadline = grid_job::clock::now() + spin_time;
    while (value == old && grid_job::clock::now() < deadline)
      _mm_pause();
    bool has_slept = false;
    for (; value == old; has_slept = true) {
      ++sleepers_;
      syscall(SYS_futex, &value, FUTEX_WAIT_PRIVATE, old, nullptr);
      --sleepers_;
    }
    return has_slept;
  }

  [[nodiscard]] bool has_sleepers() const { return sleepers_ != 0; }

  /// Call it after changing `value`.
  void wake(std::uint64_t count) {
    if (const std::uint64_t asleep = sleepers_; asleep != 0)
      syscall(SYS_futex, &value, FUTEX_WAKE_PRIVATE, static_cast<int>(std::min(count, asleep)));
  }

private:
  std::atomic<std::uint32_t> sleepers_ = 0;
};

} // namespace

/// A job lives on its launcher's stack. A worker counts itself a visitor before it reads `job`,
/// and the launcher clears `job` before it waits for the visitors to leave.
struct alignas(64) job_slot {
  std::atomic<bool> taken = false;
  std::atomic<grid_job *> job = nullptr;
  watched_counter visitors;
};

namespace {

class pool {
public:
  /// If the system refuses a thread, the others do its share.
  explicit pool(unsigned helpers) {
    placement_.start();
    for (; helpers != 0; --helpers)
      if (const auto thread = start_thread(serve, this))
        pthread_detach(*thread);
  }

  job_slot *offer(grid_job &job) {
    for (job_slot &slot : slots_) {
      if (slot.taken.exchange(true))
        continue;
      const std::uint64_t spare_blocks = job.unclaimed() - 1;
      if (offers_.has_sleepers())
        placement_.start();
      slot.job = &job;
      ++offers_.value;
      offers_.wake(spare_blocks);
      return &slot;
    }
    return nullptr;
  }

private:
  static void visit(job_slot &slot, unsigned worker) {
    ++slot.visitors.value;
    if (grid_job *job = slot.job)
      job->help(worker);
    if (--slot.visitors.value == 0)
      slot.visitors.wake(1);
  }

  static void *serve(void *address) {
    pthread_setname_np(pthread_self(), "kcc-worker");
    pool &self = *static_cast<pool *>(address);
    const unsigned worker = ++self.started_;
    for (bool has_woken = true;;) {
      const std::uint32_t seen = self.offers_.value;
      if (has_woken)
        self.placement_.join();
      for (job_slot &slot : self.slots_)
        if (slot.job)
          visit(slot, worker);
      has_woken = self.offers_.wait_while(seen);
    }
  }

  std::array<job_slot, 16> slots_;
  watched_counter offers_;
  alignas(64) placement placement_;
  std::atomic<unsigned> started_ = 0;
};

constinit std::atomic<pool *> running_pool = nullptr;

pool &the_pool() {
  if (!running_pool) {
    // A child has none of its parent's threads.
    [[maybe_unused]] static const int registered =
        pthread_atfork(nullptr, nullptr, [] { running_pool = nullptr; });
    const std::lock_guard lock(leaf_mutex<pool>());
    if (!running_pool)
      running_pool = new pool(worker_count() - 1);
  }
  return *running_pool;
}

} // namespace

shared_job::shared_job(grid_job &job) : slot_(the_pool().offer(job)) {}

shared_job::~shared_job() {
  if (!slot_)
    return;
  slot_->job = nullptr;
  while (const std::uint32_t visitors = slot_->visitors.value)
    slot_->visitors.wait_while(visitors);
  slot_->taken = false;
}

} // namespace kcc::detail::cpu
