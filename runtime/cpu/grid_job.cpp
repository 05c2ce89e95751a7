#include "runtime/cpu/grid_job.hpp"

#include "runtime/core/shape.hpp"

#include <xmmintrin.h>

#include <algorithm>

namespace kcc::detail::cpu {
namespace {

constexpr std::uint64_t batches_per_worker = 32;

/// Rounds to nearest and keeps subnormals, so that a result cannot depend on who ran its block.
class default_floating_point {
public:
  default_floating_point() { _mm_setcsr(_MM_MASK_MASK); }
  ~default_floating_point() { _mm_setcsr(before_); }

private:
  const unsigned before_ = _mm_getcsr();
};

} // namespace

grid_job::grid_job(abi::cpu_entry entry, const launch_request &request, runner_list runners,
                   unsigned workers)
    : entry_(entry), request_(request), runners_(runners), block_count_(volume(request.shape.grid)),
      batch_(std::max<std::uint64_t>(1, block_count_ / (workers * batches_per_worker))) {}

std::uint64_t grid_job::unclaimed() const {
  return failed_ ? 0 : block_count_ - std::min(next_.load(), block_count_);
}

std::uint64_t grid_job::work(clock::time_point deadline) {
  return is_cooperative(request_.code.descriptor) ? resume_blocks(deadline)
                                                  : run_blocks(*runners_[0], deadline);
}

void grid_job::help() noexcept {
  if (is_cooperative(request_.code.descriptor)) {
    work();
    return;
  }
  std::optional<runner_lease> own;
  try {
    own.emplace(1, entry_, request_);
  } catch (const std::exception &) {
    return;
  }
  run_blocks(*own->runners()[0], clock::time_point::max());
}

template <class Seek, class Run>
std::uint64_t grid_job::take_batches(clock::time_point deadline, Seek seek, Run run) {
  std::uint64_t ran = 0;
  do {
    const std::uint64_t first = next_.fetch_add(batch_, std::memory_order_relaxed);
    if (first >= block_count_)
      break;
    seek(first);
    for (std::uint64_t left = std::min(batch_, block_count_ - first); left != 0; --left, ++ran) {
      if (failed_.load(std::memory_order_relaxed))
        return ran;
      run();
    }
  } while (deadline == clock::time_point::max() || clock::now() < deadline);
  return ran;
}

std::uint64_t grid_job::run_blocks(block_runner &runner, clock::time_point deadline) {
  std::uint64_t ran = 0;
  auto body = [&] {
    ran = take_batches(
        deadline, [&](std::uint64_t first) { runner.seek(first); }, [&] { runner.run_block(); });
  };
  const default_floating_point environment;
  runner.start([](void *address) { (*static_cast<decltype(body) *>(address))(); }, &body);
  resume(runner);
  return ran;
}

std::uint64_t grid_job::resume_blocks(clock::time_point deadline) {
  const default_floating_point environment;
  std::uint64_t index = 0;
  return take_batches(
      deadline, [&](std::uint64_t first) { index = first; }, [&] { resume(*runners_[index++]); });
}

void grid_job::resume(block_runner &runner) {
  const block_runner::status status = runner.resume();
  if (status == block_runner::status::ready && !waits_)
    waits_ = true;
  if (status == block_runner::status::failed && !failed_.exchange(true))
    problem_ = runner.problem();
}

} // namespace kcc::detail::cpu
