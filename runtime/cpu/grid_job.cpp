#include "runtime/cpu/grid_job.hpp"

#include "runtime/core/shape.hpp"

#include <xmmintrin.h>

#include <algorithm>
#include <csetjmp>

namespace kcc::detail::cpu {
namespace {

constexpr std::uint64_t batches_per_worker = 32;
constexpr std::size_t shared_alignment_bits = 128 * 8;

constinit thread_local std::jmp_buf *abandon_target = nullptr;

[[noreturn]] void abandon(const abi::cpu_block *) { std::longjmp(*abandon_target, 1); }

/// Rounds to nearest and keeps subnormals, so that a result cannot depend on who ran its block.
class default_floating_point {
public:
  default_floating_point() { _mm_setcsr(_MM_MASK_MASK); }
  ~default_floating_point() { _mm_setcsr(before_); }

private:
  const unsigned before_ = _mm_getcsr();
};

void set_index(abi::cpu_block &block, std::uint64_t index) {
  const std::uint64_t row = index / block.grid_dim[0];
  block.block_idx[0] = index % block.grid_dim[0];
  block.block_idx[1] = row % block.grid_dim[1];
  block.block_idx[2] = row / block.grid_dim[1];
}

void advance_index(abi::cpu_block &block) {
  for (int k = 0; k < 3 && ++block.block_idx[k] == block.grid_dim[k]; ++k)
    block.block_idx[k] = 0;
}

} // namespace

grid_job::grid_job(abi::cpu_entry entry, const launch_request &request, unsigned workers)
    : entry_(entry), request_(request), block_count_(volume(request.shape.grid)),
      batch_(std::max<std::uint64_t>(1, block_count_ / (workers * batches_per_worker))) {}

std::uint64_t grid_job::unclaimed() const {
  return failed_ ? 0 : block_count_ - std::min(next_.load(), block_count_);
}

std::uint64_t grid_job::work(clock::time_point deadline) {
  const auto &[grid, threads, dynamic_bytes] = request_.shape;
  const std::size_t shared_bytes = request_.code.descriptor.static_shared_bytes + dynamic_bytes;
  void *shared =
      __builtin_alloca_with_align(std::max<std::size_t>(shared_bytes, 1), shared_alignment_bits);
  abi::cpu_block block{.grid_dim = {grid.x, grid.y, grid.z},
                       .block_dim = {threads.x, threads.y, threads.z},
                       .block_idx = {},
                       .dynamic_shared_bytes = static_cast<std::uint32_t>(dynamic_bytes),
                       .shared = shared,
                       .abandon = abandon};
  const default_floating_point environment;
  std::jmp_buf target;
  abandon_target = &target;
  if (setjmp(target) == 0)
    return run_batches(block, deadline);
  failed_ = true;
  return 0;
}

// Not inlined, since a function that calls setjmp keeps little in registers.
[[gnu::noinline]] std::uint64_t grid_job::run_batches(abi::cpu_block &block,
                                                      clock::time_point deadline) {
  std::uint64_t ran = 0;
  do {
    const std::uint64_t first = next_.fetch_add(batch_, std::memory_order_relaxed);
    if (first >= block_count_)
      break;
    set_index(block, first);
    for (std::uint64_t left = std::min(batch_, block_count_ - first); left != 0; --left, ++ran) {
      if (failed_.load(std::memory_order_relaxed))
        return ran;
      entry_(request_.arguments, &block);
      advance_index(block);
    }
  } while (deadline == clock::time_point::max() || clock::now() < deadline);
  return ran;
}

} // namespace kcc::detail::cpu
