#include "runtime/cpu/phases.hpp"

#include "runtime/abi/device_log.hpp"
#include "runtime/core/shape.hpp"
#include "runtime/core/text.hpp"
#include "runtime/cpu/block_environment.hpp"
#include "runtime/cpu/cpu_kernel.hpp"
#include "runtime/cpu/workers.hpp"

#include <algorithm>

namespace kcc::detail::cpu {
namespace {

/// Uninitialised memory that only grows. A short launch would notice an allocation.
class room {
public:
  void *at_least(std::uint64_t bytes) {
    if (bytes <= usual_.size())
      return usual_.data();
    if (bytes > bytes_) {
      bytes_ = bytes + -bytes % abi::frame_alignment;
      data_.reset(std::aligned_alloc(abi::frame_alignment, bytes_));
      if (!data_)
        fail("out of memory: its loops need ", bytes, " bytes on the CPU");
    }
    return data_.get();
  }

private:
  alignas(abi::frame_alignment) std::array<std::byte, 4096> usual_;
  std::unique_ptr<void, void (*)(void *)> data_{nullptr, std::free};
  std::uint64_t bytes_ = 0;
};

/// A loop that is worth sharing leaves its data in the workers' caches. To fetch that would cost
/// the calling thread more than to hand over the next loops of a like length, however light they
/// are.
class recent_sharing {
public:
  [[nodiscard]] bool covers(std::uint64_t iterations) const {
    return loops_left_ != 0 && iterations >= iterations_ / 2;
  }

  void note(std::uint64_t iterations, bool was_tiny) {
    constexpr unsigned loops_remembered = 8;
    if (!was_tiny)
      iterations_ = iterations, loops_left_ = loops_remembered;
    else if (loops_left_ != 0)
      --loops_left_;
  }

private:
  std::uint64_t iterations_ = 0;
  unsigned loops_left_ = 0;
};

/// For a reduction it depends on nothing that changes from run to run, since it decides the
/// rounding.
shape shape_of(backend &device, kernel_code &loop, std::uint64_t iterations,
               const launch_request &whole) {
  if (loop.flags & abi::uniform_shape)
    return {abi::uniform_loop_blocks(iterations), abi::uniform_block};
  if (whole.loop_shape) {
    constexpr std::uint64_t most_blocks = 1024; // Each thread may need room for a partial result.
    return {std::min(volume(whole.loop_shape->grid), most_blocks), volume(whole.loop_shape->block)};
  }
  shape chosen = device.filling_shape(loop, std::nullopt, whole.footprint_bytes);
  constexpr std::uint64_t light_iterations_per_block = 4096;
  const bool is_heavy = loop.flags & abi::uneven_work;
  if (is_heavy && iterations < std::uint64_t{chosen.block.x} * worker_count())
    chosen.block = 1;
  std::uint64_t blocks = iterations / (is_heavy ? chosen.block.x : light_iterations_per_block);
  if (blocks > worker_count())
    blocks -= blocks % worker_count();
  // A second block costs little, and the pool learns whether to share the two.
  chosen.grid = std::min<std::uint64_t>(std::max<std::uint64_t>(blocks, 2), chosen.grid.x);
  return chosen;
}

} // namespace

outcome run_phases(backend &device, abi::cpu_entry entry, const launch_request &request) {
  const abi::serial_plan &plan = *request.code.descriptor.plan;
  abi::device_log &log = *request.arguments->log;
  room for_frame, for_partials;
  abi::serial_frame &frame = *new (for_frame.at_least(plan.frame_bytes)) abi::serial_frame{};
  log.frame = &frame;

  const runner_lease lease(1, entry, request, runner_use::serial_code);
  block_runner &serial = *lease.runners().front();
  serial.start([](void *own) { static_cast<block_runner *>(own)->run_block(); }, &serial);
  const block_environment environment;
  recent_sharing recent;
  while (serial.resume() == block_runner::status::ready) {
    kernel_code &loop = code_of(*plan.loops[frame.loop]);
    // Before shape_of, which would make it with the time that suits a whole launch.
    auto &kernel =
        loop.cache.get<cpu_kernel>(device.slot, loop.descriptor, cpu_kernel::time_to_hand_over);
    const shape chosen = shape_of(device, loop, frame.iterations, request);
    frame.threads = volume(chosen.grid) * volume(chosen.block);
    if (frame.threads > volume(request.widest->grid) * volume(request.widest->block))
      *request.widest = chosen;
    frame.partials = for_partials.at_least(frame.threads * frame.partial_bytes);
    const launch_request phase{loop, chosen, request.arguments, request.footprint_bytes};
    if (outcome problem = kernel.run(phase, recent.covers(frame.iterations));
        problem || log.failure.claimed)
      return problem;
    recent.note(frame.iterations, kernel.is_tiny(phase));
  }
  return serial.problem();
}

} // namespace kcc::detail::cpu
