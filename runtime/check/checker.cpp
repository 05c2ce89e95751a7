// Follows blocks, threads, barriers and iterations.
#include "runtime/check/findings.hpp"
#include "runtime/core/shape.hpp"

#include <span>

namespace kcc::detail::check {
namespace {

using abi::wait_kind;

/// Leaves room for more ticks than can come between two looks at the clock.
constexpr stamp last_time = UINT64_MAX - (stamp{1} << 56);

void watch_clock(thread_state &self) {
  if (self.now() > last_time) [[unlikely]]
    report_limit(self, "the launch is too long for --check; try a smaller input");
}

/// One thread's part in one barrier.
class attendance {
public:
  attendance(thread_state &self, meeting *group)
      : group_(group), completed_(group ? group->completed : 0) {
    if (!group)
      return;
    if (!group->first)
      group->first = &self;
    else if (group->first->wait_place != self.wait_place)
      report_divergence(self, *group->first);
  }

  /// True for the first thread to go on, which must record the barrier's effect.
  bool ends() {
    if (!group_ || group_->completed != completed_)
      return false;
    ++group_->completed;
    group_->first = nullptr;
    return true;
  }

private:
  meeting *group_;
  std::uint64_t completed_;
};

void order_memory(meeting &group, launch_state &launch) {
  group.time = launch.tick();
  group.known.add(group.gathered);
  group.gathered.clear();
}

std::uint32_t wait(abi::cpu_thread *caller, wait_kind kind, std::uint32_t value,
                   std::uint32_t lane) {
  thread_state &self = *static_cast<thread_state *>(caller);
  launch_state &launch = *self.launch;
  block_state &block = *self.block;
  const bool stops_block = kind == wait_kind::block || kind == wait_kind::grid;
  self.leave_loop();
  guarded(self, [&] {
    attendance in_warp(self, self.warp), in_block(self, stops_block ? &block.barriers : nullptr),
        in_grid(self, kind == wait_kind::grid ? &launch.barriers : nullptr);
    if (stops_block || kind == wait_kind::warp)
      (stops_block ? block.barriers : *self.warp).gathered.add(self.acquired);

    value = self.scheduled->wait(self.scheduled, kind, value, lane);

    if (launch.finding && stops_block)
      stop(self);
    if (in_grid.ends()) {
      order_memory(launch.barriers, launch);
      launch.past.clear();
    }
    if (in_block.ends()) {
      if (kind == wait_kind::grid)
        block.take_turn();
      order_memory(block.barriers, launch);
      block.advance_written_end();
    }
    // As in CUDA, shuffles and votes order no memory.
    if (in_warp.ends() && kind == wait_kind::warp)
      order_memory(*self.warp, launch);
  });
  self.written_shared_end = reinterpret_cast<const char *>(pointer_to(block.written_end));
  watch_clock(self);
  return value;
}

[[gnu::noinline]] void start_iteration(thread_state &self, std::uint64_t rank, std::uint64_t i,
                                       std::uint64_t j, std::uint64_t k) noexcept {
  const iteration next{rank, i, j, k};
  if (rank == 0)
    return self.leave_loop();
  if (next == self.current) // An iterator can be read twice.
    return;
  self.iteration_start = self.tick();
  if (self.current.rank == 0)
    self.loop_start = self.iteration_start;
  self.current = next;
  self.mark |= roaming;
  watch_clock(self);
  guarded(self, [&] { self.launch->past.start_iteration(self.iteration_start, next); });
}

} // namespace

launch_state::launch_state(const launch_request &request)
    : has_one_block(volume(request.shape.grid) == 1), request(request), arguments(request),
      watched_arguments(arguments.watched()), solitary_arguments(arguments.solitary()) {}

void block_state::start(const abi::cpu_block &next, abi::cpu_thread_entry body) {
  const auto &[grid, extents, dynamic_bytes] = launch.request.shape;
  const auto [x, y, z] = next.block_idx;
  geometry = &next;
  entry = body;
  number = (std::uint64_t{z} * grid.y + y) * grid.x + x;
  shared.begin = address_of(next.shared);
  shared.end = shared.begin + launch.request.code.descriptor.static_shared_bytes + dynamic_bytes;
  written_end = shared.begin;
  threads.resize(volume(extents));
  warps.assign((threads.size() + warp_size - 1) / warp_size, {});
  released.clear();
  take_turn();
  start_time = turn_time;
  barriers = {.time = turn_time, .known = {}, .gathered = {}};
}

void block_state::take_turn() {
  turn_time = launch.tick();
  launch.past.start_block(turn_time, number);
}

void block_state::advance_written_end() {
  while (written_end < shared.end) {
    const shadow_page &page = launch.memory.page_of(written_end);
    if (!page.is_written_since(page.cell_at(written_end % shadow_page::bytes), start_time))
      return;
    written_end = (written_end | (page.cell_bytes() - 1)) + 1;
  }
}

thread_state &block_state::reset_thread(unsigned index) {
  thread_state &self = threads[index] = {};
  self.watched_arguments = launch.watched_arguments;
  self.launch = &launch;
  self.block = this;
  self.warp = &warps[index / warp_size];
  self.number = index;
  self.mark = stamp{index} << thread_shift;
  return self;
}

const abi::checked_block &block_state::start_all_threads(const char *const *places) {
  for (unsigned index = 0; !has_plain_threads && index < threads.size(); ++index) {
    thread_state &self = reset_thread(index);
    self.places = places;
    self.stack_top = stack_top;
  }
  has_plain_threads = true;
  abi::checked_thread &first = threads.front();
  return for_loops = {reinterpret_cast<char *>(&first), sizeof(thread_state),
                      launch.watched_arguments, nullptr};
}

void block_state::pass_wait(wait_kind kind) {
  thread_state &any = threads.front();
  if (launch.finding)
    stop(any);
  watch_clock(any);
  if (kind != wait_kind::block && kind != wait_kind::warp)
    return;
  guarded(any, [&] {
    for (unsigned index = 0; !has_plain_threads && index < threads.size(); ++index)
      (kind == wait_kind::block ? barriers : *threads[index].warp)
          .gathered.add(threads[index].acquired);
    for (meeting &group : kind == wait_kind::block ? std::span(&barriers, 1) : std::span(warps))
      order_memory(group, launch);
    if (kind == wait_kind::block)
      advance_written_end();
  });
  for_loops.written_shared_end = reinterpret_cast<const char *>(pointer_to(written_end));
}

void block_state::run_thread(const void *arguments, abi::cpu_thread &scheduled) {
  const auto [x, y, z] = scheduled.thread_idx;
  const unsigned index = (z * geometry->block_dim[1] + y) * geometry->block_dim[0] + x;
  thread_state &self = reset_thread(index);
  static_cast<abi::cpu_thread &>(self) = {{x, y, z}, wait};
  self.scheduled = &scheduled;
  self.stack_top = address_of(__builtin_frame_address(0));

  entry(arguments, geometry, &self);

  self.leave_loop();
  watch_clock(self);
  // It counts as having arrived at every later barrier.
  guarded(self, [&] {
    self.warp->gathered.add(self.acquired);
    barriers.gathered.add(self.acquired);
  });
}

void thread_state::leave_loop() {
  if (current.rank == 0)
    return;
  current = {};
  mark &= ~roaming;
  launch->past.end_loop(launch->tick());
}

} // namespace kcc::detail::check

extern "C" KCC_API void kcc_check_iteration(kcc::detail::abi::checked_thread *thread,
                                            std::uint32_t rank, std::int64_t i, std::int64_t j,
                                            std::int64_t k) noexcept {
  using namespace kcc::detail::check;
  thread_state &self = *static_cast<thread_state *>(thread);
  const iteration next{rank, std::uint64_t(i), std::uint64_t(j), std::uint64_t(k)};
  if (!self.launch->past.continue_run(self.launch->clock + one_tick, next)) [[unlikely]]
    return start_iteration(self, rank, i, j, k);
  self.iteration_start = self.tick();
  self.current.k = k;
}

extern "C" KCC_API const kcc::detail::abi::checked_block *
kcc_check_block(const kcc::detail::abi::cpu_block *block, const char *const *places) noexcept {
  auto &self = *static_cast<kcc::detail::check::block_state *>(block->checker);
  try {
    self.start(*block, nullptr);
  } catch (const std::bad_alloc &) {
    self.launch.memory.clear();
    self.launch.finding = kcc::detail::check::out_of_memory;
    block->abandon(block);
  }
  return &self.start_all_threads(places);
}

extern "C" KCC_API void kcc_check_wait(const kcc::detail::abi::cpu_block *block,
                                       kcc::detail::abi::wait_kind kind) noexcept {
  static_cast<kcc::detail::check::block_state *>(block->checker)->pass_wait(kind);
}

extern "C" KCC_API bool kcc_check_may_spare(const kcc::detail::abi::cpu_block *block,
                                            std::uint64_t unwritten, std::uint64_t solitary,
                                            bool shared) noexcept {
  const auto &self = *static_cast<const kcc::detail::check::block_state *>(block->checker);
  return (unwritten & self.launch.watched_arguments) == 0 &&
         (solitary & ~self.launch.solitary_arguments) == 0 && (!shared || self.geometry);
}
