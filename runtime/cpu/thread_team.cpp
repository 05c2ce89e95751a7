#include "runtime/cpu/thread_team.hpp"

#include "runtime/core/text.hpp"

#include <algorithm>
#include <bit>

namespace kcc::detail::cpu {
namespace {

using abi::wait_kind;

/// A warp keeps its turn while its stacks are in the cache, but not for ever: it may be polling
/// for another warp.
constexpr unsigned waits_per_turn = 64;

constexpr std::uint32_t bit_of(wait_kind kind) { return 1U << static_cast<unsigned>(kind); }

constexpr std::uint32_t barrier_kinds = bit_of(wait_kind::block) | bit_of(wait_kind::grid);

const char *name_of(wait_kind kind) {
  // Shuffles and reductions start with a ballot, to find the lanes that take part.
  return kind == wait_kind::block  ? "sync_block"
         : kind == wait_kind::grid ? "sync_grid"
         : kind == wait_kind::warp ? "sync_warp"
                                   : "a shuffle, vote or reduction";
}

} // namespace

void thread_team::prepare(const void *arguments, const abi::cpu_block &block,
                          abi::cpu_thread_entry entry, std::uint64_t stack_bytes) {
  const auto [width, height, depth] = block.block_dim;
  const std::uint32_t count = width * height * depth;
  stacks_.reserve(count, stack_bytes);
  threads_.resize(count);
  warps_.assign((count + warp_size - 1) / warp_size, {});
  arguments_ = arguments;
  block_ = &block;
  entry_ = entry;
  for (std::uint32_t index = 0; index < count; ++index) {
    thread &self = threads_[index];
    static_cast<abi::cpu_thread &>(self) = {
        {index % width, index / width % height, index / width / height}, wait};
    self.team = this;
    self.state.start(stacks_.top(index), run_thread, &self);
    warps_[index / warp_size].live |= 1U << index % warp_size;
  }
}

void thread_team::run_thread(void *address) {
  thread &self = *static_cast<thread *>(address);
  thread_team &team = *self.team;
  team.entry_(team.arguments_, team.block_, &self);
  team.warp_->live &= ~(1U << (&self - team.lanes_));
  team.pass_turn(self.state);
}

std::uint32_t thread_team::wait(abi::cpu_thread *caller, wait_kind kind, std::uint32_t value,
                                std::uint32_t lane) {
  thread &self = *static_cast<thread *>(caller);
  self.waits_at = kind;
  self.value = value;
  self.source_lane = lane % warp_size;
  self.team->warp_->kinds |= bit_of(kind);
  self.team->pass_turn(self.state);
  return self.result;
}

/// Going straight from lane to lane halves the switches, and keeps returns predictable.
void thread_team::pass_turn(fiber &from) {
  const std::uint32_t waiting = lanes_to_run_;
  lanes_to_run_ &= waiting - 1;
  from.switch_to(waiting != 0 ? lanes_[std::countr_zero(waiting)].state : scheduler_);
}

void thread_team::exchange() {
  const std::uint32_t live = warp_->live;
  const auto each_lane = [&](auto action) {
    for (std::uint32_t rest = live; rest != 0; rest &= rest - 1)
      action(lanes_[std::countr_zero(rest)]);
  };
  if (warp_->kinds == bit_of(wait_kind::shuffle)) {
    each_lane([&](thread &lane) {
      lane.result = live >> lane.source_lane & 1 ? lanes_[lane.source_lane].value : lane.value;
    });
  } else if (warp_->kinds == bit_of(wait_kind::ballot)) {
    std::uint32_t votes = 0;
    each_lane([&](thread &lane) { votes |= std::uint32_t{lane.value != 0} << (&lane - lanes_); });
    each_lane([&](thread &lane) { lane.result = votes; });
  }
}

/// Leaves `kinds` zero if the warp can go on without the others.
void thread_team::run_warp(std::size_t index) {
  warp_ = &warps_[index];
  lanes_ = &threads_[index * warp_size];
  for (unsigned waits = 0; waits < waits_per_turn && warp_->live && !warp_->kinds; ++waits) {
    lanes_to_run_ = warp_->live;
    pass_turn(scheduler_);
    if (std::has_single_bit(warp_->kinds) && !(warp_->kinds & barrier_kinds)) {
      exchange();
      warp_->kinds = 0;
    }
  }
}

bool thread_team::run() {
  for (;;) {
    bool some_can_go_on = false;
    std::uint32_t kinds = 0;
    for (std::size_t index = 0; index < warps_.size(); ++index) {
      run_warp(index);
      some_can_go_on |= warp_->live && !warp_->kinds;
      kinds |= warp_->kinds;
    }
    if (std::popcount(kinds) > 1)
      return false;
    if (some_can_go_on)
      continue;
    if (kinds == 0)
      return true;
    if (kinds == bit_of(wait_kind::grid))
      block_->sync_grid(block_);
    for (warp &released : warps_)
      released.kinds = 0;
  }
}

std::string thread_team::describe_deadlock() const {
  std::vector<const thread *> stuck;
  for (std::size_t index = 0; index < threads_.size(); ++index)
    if (const warp &own = warps_[index / warp_size]; own.kinds && own.live >> index % warp_size & 1)
      stuck.push_back(&threads_[index]);
  const thread &one = *stuck.front();
  const thread &other = **std::ranges::find_if(
      stuck, [&](const thread *candidate) { return candidate->waits_at != one.waits_at; });
  const auto describe = [](const thread &self) {
    const auto [x, y, z] = self.thread_idx;
    return concat("thread ", dim3(x, y, z), " waits at ", name_of(self.waits_at));
  };
  return concat("deadlock: ", describe(one), ", but ", describe(other));
}

} // namespace kcc::detail::cpu
