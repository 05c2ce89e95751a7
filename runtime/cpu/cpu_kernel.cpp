#include "runtime/cpu/cpu_kernel.hpp"

#include "runtime/core/shape.hpp"
#include "runtime/cpu/features.hpp"
#include "runtime/cpu/pool.hpp"
#include "runtime/cpu/workers.hpp"

namespace kcc::detail::cpu {

cpu_kernel::cpu_kernel(const abi::kernel &kernel, std::chrono::nanoseconds tiny_time)
    : entry_(choose_variant(kernel).entry), tiny_time_(tiny_time),
      gangs_(kernel.flags & abi::runs_gangs, kernel.flags & abi::may_try_gangs) {}

static std::uint64_t size_of(const launch_request &request) {
  return volume(request.shape.grid) * volume(request.shape.block) + request.footprint_bytes;
}

bool cpu_kernel::is_tiny(const launch_request &request) const {
  return size_of(request) <= tiny_size_.load(std::memory_order_relaxed);
}

outcome cpu_kernel::run(const launch_request &request, bool shares_anyway) {
  if (gangs_.is_over())
    return run_untimed(request, shares_anyway);
  const auto start = grid_job::clock::now();
  outcome problem = run_untimed(request, shares_anyway);
  gangs_.record(request.shape.block.x != 1, request.footprint_bytes,
                grid_job::clock::now() - start);
  return problem;
}

outcome cpu_kernel::run_untimed(const launch_request &request, bool shares_anyway) {
  const bool cooperates = is_cooperative(request.code.descriptor);
  const runner_lease lease(cooperates ? volume(request.shape.grid) : 1, entry_, request);
  const runner_list runners = lease.runners();
  for (std::size_t index = 0; cooperates && index < runners.size(); ++index) {
    runners[index]->seek(index);
    runners[index]->start([](void *own) { static_cast<block_runner *>(own)->run_block(); },
                          runners[index].get());
  }
  for (;;) {
    grid_job job(entry_, request, runners, worker_count());
    complete(job, request, shares_anyway);
    if (!job.waits_at_sync_grid())
      return job.problem();
  }
}

void cpu_kernel::complete(grid_job &job, const launch_request &request, bool shares_anyway) {
  using clock = grid_job::clock;
  // The checker needs one thread to run all blocks, in order.
  const bool is_checked = request.code.descriptor.flags & abi::checked;
  if (worker_count() == 1 || job.block_count() == 1 || is_checked) {
    job.work();
    return;
  }

  const std::uint64_t size = size_of(request);
  if (!shares_anyway && is_tiny(request)) {
    job.work(clock::now() + tiny_time_);
    if (job.unclaimed() == 0)
      return;
    tiny_size_.store(size / 2, std::memory_order_relaxed);
  }

  const shared_job help(job);
  const clock::time_point start = clock::now();
  const double share = static_cast<double>(job.work()) / static_cast<double>(job.block_count());
  if (clock::now() - start < tiny_time_ * share)
    tiny_size_.store(size, std::memory_order_relaxed);
  else if (is_tiny(request))
    tiny_size_.store(size / 2, std::memory_order_relaxed);
}

} // namespace kcc::detail::cpu
