#pragma once

#include "runtime/cpu/block_runner.hpp"

#include <array>
#include <chrono>

namespace kcc::detail::cpu {

/// The blocks of one launch, which any number of threads take in small batches. Each worker
/// starts in its own slice of them, so that in repeated launches it finds its data in its cache.
/// A cooperative launch is a series of jobs, each of which takes every block as far as its next
/// sync_grid.
class grid_job {
public:
  using clock = std::chrono::steady_clock;

  /// `runners` has one for the launching thread, or a started one for each cooperative block.
  grid_job(abi::cpu_entry entry, const launch_request &request, runner_list runners,
           unsigned workers);

  /// For the launching thread. Runs blocks until none is left, one has failed, or a batch ends
  /// after `deadline`. Gives how many it ran.
  std::uint64_t work(clock::time_point deadline = clock::time_point::max());
  /// For the other workers, numbered from 1. One that cannot get the memory leaves its share to the
  /// rest.
  void help(unsigned worker) noexcept;

  [[nodiscard]] std::uint64_t block_count() const { return block_count_; }
  /// The blocks that nobody has started and somebody should.
  [[nodiscard]] std::uint64_t unclaimed() const;

  // For when the job is over.
  [[nodiscard]] bool waits_at_sync_grid() const { return waits_ && !failed_; }
  /// Why a block failed, unless the kernel's log tells.
  [[nodiscard]] const outcome &problem() const { return problem_; }

private:
  /// On a cache line of its own.
  struct alignas(64) slice {
    std::atomic<std::uint64_t> next = 0;
    std::uint64_t end = 0;
  };

  std::uint64_t run_blocks(block_runner &runner, unsigned worker, clock::time_point deadline);
  std::uint64_t resume_blocks(unsigned worker, clock::time_point deadline);
  template <class Seek, class Run>
  std::uint64_t take_batches(unsigned worker, clock::time_point deadline, Seek seek, Run run);
  void resume(block_runner &runner);

  const abi::cpu_entry entry_;
  const launch_request &request_;
  const runner_list runners_;
  const std::uint64_t block_count_, batch_;
  outcome problem_;
  std::atomic<bool> failed_ = false, waits_ = false;
  std::array<slice, 32> slices_;
  const unsigned slice_count_;
};

} // namespace kcc::detail::cpu
