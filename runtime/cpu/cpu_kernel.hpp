#pragma once

#include "runtime/cpu/grid_job.hpp"

namespace kcc::detail::cpu {

/// A kernel's code for this processor, and what earlier launches have shown about its cost.
class cpu_kernel final : public code_cache::entry {
public:
  explicit cpu_kernel(const abi::kernel &kernel);

  /// Runs every block, or stops soon after one fails. Gives the failures that are in no log.
  [[nodiscard]] outcome run(const launch_request &request);

private:
  void complete(grid_job &job, const launch_request &request);

  const abi::cpu_entry entry_;
  /// Launches up to this size have been over before a worker could have helped.
  std::atomic<std::uint64_t> tiny_size_ = 0;
};

} // namespace kcc::detail::cpu
