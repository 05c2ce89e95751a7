#pragma once

#include "runtime/core/backend.hpp"

#include <chrono>

namespace kcc::detail::cpu {

/// The blocks of one launch, which any number of threads take in small batches.
class grid_job {
public:
  using clock = std::chrono::steady_clock;

  grid_job(abi::cpu_entry entry, const launch_request &request, unsigned workers);

  /// Runs blocks until none is left, one has failed, or a batch ends after `deadline`.
  /// Gives how many this thread ran.
  std::uint64_t work(clock::time_point deadline = clock::time_point::max());

  [[nodiscard]] std::uint64_t block_count() const { return block_count_; }
  /// The blocks that nobody has started and somebody should.
  [[nodiscard]] std::uint64_t unclaimed() const;

private:
  std::uint64_t run_batches(abi::cpu_block &block, clock::time_point deadline);

  const abi::cpu_entry entry_;
  const launch_request &request_;
  const std::uint64_t block_count_, batch_;
  std::atomic<bool> failed_ = false;
  alignas(64) std::atomic<std::uint64_t> next_ = 0; ///< On a cache line of its own.
};

} // namespace kcc::detail::cpu
