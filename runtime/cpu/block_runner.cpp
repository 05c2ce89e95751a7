#include "runtime/cpu/block_runner.hpp"

#include "runtime/check/checker.hpp"
#include "runtime/core/allocations.hpp"
#include "runtime/core/shape.hpp"
#include "runtime/core/text.hpp"
#include "runtime/cpu/features.hpp"

#include <pthread.h>

#include <algorithm>
#include <bit>
#include <utility>

namespace kcc::detail::cpu {
namespace {

/// The least alignment of a block's memory, and the unit in which thread storage counts threads.
constexpr std::uint64_t granule = 128;
/// No system has this much, and sums and small multiples of it do not overflow.
constexpr std::uint64_t impossible_bytes = 1ULL << 52;
/// Address space that a thread keeps between launches. Most of it is never touched.
constexpr std::size_t kept_bytes = 512 << 20;
constexpr std::size_t kept_runners = 512;

/// Room for spills, the math library and signal handlers, then more for a kernel that recurses.
struct stack_slack {
  std::uint64_t always, to_recurse;
};
constexpr stack_slack block_slack{1 << 20, 64 << 20}, thread_slack{64 << 10, 256 << 10};

std::uint64_t stack_bytes(const abi::kernel &kernel, stack_slack slack) {
  // A local that is passed by value is copied, and CPU frames can be far larger than a GPU's.
  constexpr std::uint64_t copies = 2, frame_growth = 16;
  const std::uint64_t recursion =
      kernel.stack_bytes == 0 ? 0 : slack.to_recurse + frame_growth * kernel.stack_bytes;
  return slack.always + copies * std::min(kernel.local_bytes, impossible_bytes) + recursion;
}

std::uint64_t round_up(std::uint64_t value) { return (value + granule - 1) / granule * granule; }

/// By runner_use.
using runner_cache = std::array<std::vector<std::unique_ptr<block_runner>>, 2>;

/// A thread_local would be gone before the global destructors, which may launch kernels.
runner_cache &own_runners() {
  static const pthread_key_t key = [] {
    pthread_key_t made = 0;
    if (pthread_key_create(&made, [](void *own) { delete static_cast<runner_cache *>(own); }) != 0)
      fail("the process has run out of thread-specific keys");
    return made;
  }();
  if (!pthread_getspecific(key))
    pthread_setspecific(key, new runner_cache);
  return *static_cast<runner_cache *>(pthread_getspecific(key));
}

} // namespace

void block_runner::prepare(abi::cpu_entry entry, const launch_request &request,
                           check::block_state *checker) {
  const abi::kernel &kernel = request.code.descriptor;
  const auto &[grid, threads, dynamic_bytes] = request.shape;
  const std::uint64_t shared_bytes = round_up(kernel.static_shared_bytes + dynamic_bytes);
  // No shared variable is aligned to more than its size.
  const std::uint64_t alignment =
      std::max<std::uint64_t>(granule, std::bit_floor(kernel.static_shared_bytes));
  const std::uint64_t storage_bytes =
      round_up(volume(threads)) * std::min(kernel.thread_storage_bytes, impossible_bytes);
  // The checker ignores thread storage only in pages that have nothing else.
  const std::uint64_t gap = checker ? check::shadow_page::bytes : 0;
  reserve_memory(alignment + shared_bytes + gap + storage_bytes + gap);
  std::byte *shared = memory_.get() + -address_of(memory_.get()) % alignment;
  stack_.reserve(1, stack_bytes(kernel, block_slack));
  entry_ = entry;
  request_ = &request;
  checker_ = checker;
  problem_.reset();
  block_ = {{.grid_dim = {grid.x, grid.y, grid.z},
             .block_dim = {threads.x, threads.y, threads.z},
             .block_idx = {},
             .dynamic_shared_bytes = static_cast<std::uint32_t>(dynamic_bytes),
             .shared = shared,
             .abandon = [](const abi::cpu_block *own) { runner_of(own).stop(status::failed); },
             .thread_storage = shared + shared_bytes + gap,
             .sync_grid = [](const abi::cpu_block *own) { runner_of(own).stop(status::ready); },
             .run_threads = run_threads,
             .exceeds_cache = request.footprint_bytes > cache_bytes(),
             .checker = checker},
            this};
  if (checker) {
    checker->stack_top = address_of(stack_.top(0));
    checker->storage.begin = address_of(block_.thread_storage);
    checker->storage.end = checker->storage.begin + storage_bytes;
  }
}

void block_runner::reserve_memory(std::uint64_t bytes) {
  if (bytes <= memory_bytes_)
    return;
  memory_bytes_ = 0;
  memory_.reset();
  if (bytes < impossible_bytes)
    memory_.reset(static_cast<std::byte *>(std::malloc(bytes)));
  if (!memory_)
    fail("out of memory: a block needs ", bytes,
         " bytes on the CPU for its shared memory and the variables that outlive a barrier");
  memory_bytes_ = bytes;
}

std::size_t block_runner::reserved_bytes() const {
  return memory_bytes_ + stack_.reserved_bytes() + team_.reserved_bytes();
}

void block_runner::seek(std::uint64_t index) {
  const std::uint64_t row = index / block_.grid_dim[0];
  block_.block_idx[0] = index % block_.grid_dim[0];
  block_.block_idx[1] = row % block_.grid_dim[1];
  block_.block_idx[2] = row / block_.grid_dim[1];
}

void block_runner::start(void (*body)(void *), void *argument) {
  body_ = body;
  body_argument_ = argument;
  status_ = status::ready;
  const auto run_body = [](void *address) {
    block_runner &self = *static_cast<block_runner *>(address);
    self.body_(self.body_argument_);
    self.stop(status::finished);
  };
  own_.start(stack_.top(0), run_body, this);
}

block_runner::status block_runner::resume() {
  if (status_ == status::ready)
    caller_.switch_to(own_);
  return status_;
}

void block_runner::stop(status reason) {
  status_ = reason;
  if (checker_ && checker_->launch.finding)
    problem_ = checker_->launch.finding;
  own_.switch_to(caller_);
}

block_runner &block_runner::runner_of(const abi::cpu_block *block) {
  return *static_cast<const block_context *>(block)->runner;
}

void block_runner::run_threads(const void *arguments, const abi::cpu_block *block,
                               abi::cpu_thread_entry entry) {
  block_runner &self = runner_of(block);
  const abi::kernel &kernel = self.request_->code.descriptor;
  const auto record = [&](std::string_view message) {
    const auto [x, y, z] = block->block_idx;
    self.problem_ =
        concat("kernel '", kernel.name, "' failed: ", message, " [block ", dim3(x, y, z), "]");
  };
  try {
    if (self.checker_)
      self.checker_->start(*block, std::exchange(entry, run_checked));
    self.team_.prepare(arguments, *block, entry, stack_bytes(kernel, thread_slack));
  } catch (const std::exception &shortage) {
    record(shortage.what());
  }
  if (!self.problem_ && !self.team_.run())
    record(self.team_.describe_deadlock());
  if (self.problem_)
    self.stop(status::failed);
}

void block_runner::run_checked(const void *arguments, const abi::cpu_block *block,
                               abi::cpu_thread *thread) {
  runner_of(block).checker_->run_thread(arguments, *thread);
}

runner_lease::runner_lease(std::size_t count, abi::cpu_entry entry, const launch_request &request,
                           runner_use use)
    : all_(own_runners()[static_cast<std::size_t>(use)]), count_(count) {
  try {
    while (all_.size() < count)
      all_.push_back(std::make_unique<block_runner>());
    if (request.code.descriptor.flags & abi::checked)
      checker_ = std::make_unique<check::launch_state>(request);
    for (const auto &runner : runners())
      runner->prepare(entry, request, checker_ ? &checker_->add_block() : nullptr);
  } catch (...) {
    all_.clear();
    throw;
  }
}

runner_lease::~runner_lease() {
  // AddressSanitizer would still guard the frames that a failure has left on a stack.
  std::size_t kept = 0, bytes = 0;
  while (kept < std::min(count_, kept_runners) && all_[kept]->has_finished() &&
         (bytes += all_[kept]->reserved_bytes()) <= kept_bytes)
    ++kept;
  if (kept < count_)
    all_.resize(kept);
}

} // namespace kcc::detail::cpu
