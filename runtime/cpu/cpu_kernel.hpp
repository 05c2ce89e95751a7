#pragma once

#include "runtime/cpu/gang_trial.hpp"
#include "runtime/cpu/grid_job.hpp"

namespace kcc::detail::cpu {

/// A kernel's code for this processor, and what earlier launches have shown about its cost.
class cpu_kernel final : public code_cache::entry {
public:
  /// About what it takes to wake a worker and to wait for it.
  static constexpr std::chrono::microseconds time_to_wake{10};
  /// The same for one that is still awake, as between the loops of one kernel.
  static constexpr std::chrono::microseconds time_to_hand_over{2};

  /// The calling thread keeps a launch to itself if the like has taken less than `tiny_time`.
  explicit cpu_kernel(const abi::kernel &kernel, std::chrono::nanoseconds tiny_time = time_to_wake);

  /// Runs every block, or stops soon after one fails. Gives the failures that are in no log.
  /// Under `shares_anyway` even a tiny launch goes to the workers.
  [[nodiscard]] outcome run(const launch_request &request, bool shares_anyway = false);

  /// Whether launches like this have been over before a worker could have helped.
  [[nodiscard]] bool is_tiny(const launch_request &request) const;

  [[nodiscard]] abi::cpu_entry entry() const { return entry_; }
  /// For a plain call.
  [[nodiscard]] bool wants_gangs(std::uint64_t footprint_bytes) const {
    return gangs_.wants_gangs(footprint_bytes);
  }

private:
  outcome run_untimed(const launch_request &request, bool shares_anyway);
  void complete(grid_job &job, const launch_request &request, bool shares_anyway);

  const abi::cpu_entry entry_;
  const std::chrono::nanoseconds tiny_time_;
  std::atomic<std::uint64_t> tiny_size_ = 0;
  gang_trial gangs_;
};

} // namespace kcc::detail::cpu
