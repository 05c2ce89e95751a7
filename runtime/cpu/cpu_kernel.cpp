#include "runtime/cpu/cpu_kernel.hpp"

#include "runtime/core/shape.hpp"
#include "runtime/core/text.hpp"
#include "runtime/cpu/features.hpp"
#include "runtime/cpu/pool.hpp"
#include "runtime/cpu/workers.hpp"

namespace kcc::detail::cpu {
namespace {

/// About what it takes to wake a worker and to wait for it.
constexpr std::chrono::microseconds tiny_time(10);
/// What every block can count on, beside its shared memory.
constexpr std::size_t block_stack_bytes = 1 << 20;

} // namespace

cpu_kernel::cpu_kernel(const abi::kernel &kernel) : entry_(choose_variant(kernel).entry) {}

void cpu_kernel::run(const launch_request &request) {
  const abi::kernel &kernel = request.code.descriptor;
  if (free_stack_bytes() >= block_stack_bytes + kernel.stack_bytes + kernel.static_shared_bytes +
                                request.shape.shared_bytes) {
    run_here(request);
    return;
  }
  std::exception_ptr problem;
  auto stand_in = [&] {
    try {
      run_here(request);
    } catch (...) {
      problem = std::current_exception();
    }
  };
  const auto thread = start_thread(
      [](void *body) -> void * {
        (*static_cast<decltype(stand_in) *>(body))();
        return nullptr;
      },
      &stand_in);
  if (!thread)
    fail("this thread's stack is too small for a block, and no other thread could be started");
  pthread_join(*thread, nullptr);
  if (problem)
    std::rethrow_exception(problem);
}

void cpu_kernel::run_here(const launch_request &request) {
  using clock = grid_job::clock;
  const unsigned workers = worker_count();
  grid_job job(entry_, request, workers);
  if (workers == 1 || job.block_count() == 1) {
    job.work();
    return;
  }

  const std::uint64_t size =
      job.block_count() * volume(request.shape.block) + request.footprint_bytes;
  if (size <= tiny_size_.load(std::memory_order_relaxed)) {
    job.work(clock::now() + tiny_time);
    if (job.unclaimed() == 0)
      return;
    tiny_size_.store(size / 2, std::memory_order_relaxed);
  }

  const shared_job help(job);
  const clock::time_point start = clock::now();
  const double share = static_cast<double>(job.work()) / static_cast<double>(job.block_count());
  if (clock::now() - start < tiny_time * share)
    tiny_size_.store(size, std::memory_order_relaxed);
}

} // namespace kcc::detail::cpu
