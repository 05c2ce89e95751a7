#include "tests/gpusim/machine/block.hpp"

#include <algorithm>

namespace gpusim {

Block::Block(Grid &grid)
    : shared_size(grid.launch.kernel->static_shared + grid.launch.dynamic_shared),
      shared(shared_size + storage_padding) {
  for (unsigned warp = 0; warp * warp_size < grid.launch.block.volume(); ++warp)
    warps_.emplace_back(grid, *this, warp);
}

void Block::start(std::uint64_t block_index) {
  index = block_index;
  position = warps_.front().grid.launch.grid.position_of(index);
  fill_with_garbage(shared);
  for (Barrier &barrier : barriers_)
    if (barrier.votes > 0)
      barrier = {};
  for (Warp &warp : warps_)
    warp.start();
}

bool Block::finished() const {
  return std::none_of(warps_.begin(), warps_.end(), [](const Warp &warp) { return warp.live; });
}

void Block::run_slice() {
  for (bool expired = false; !expired && !finished();) {
    bool ran = false;
    for (std::size_t i = 0; i < warps_.size(); ++i) {
      // Odd blocks take their warps backwards, so that a missing barrier shows in either direction.
      Warp &warp = warps_[index % 2 ? warps_.size() - 1 - i : i];
      if (!warp.runnable())
        continue;
      ran = true;
      expired |= warp.run();
    }
    if (!ran)
      for (const Warp &warp : warps_)
        if (warp.live)
          warp.report_deadlock();
  }
}

void Block::arrive(unsigned id, unsigned threads, unsigned warp, Mask lanes, Mask true_lanes) {
  Barrier &barrier = barriers_[id];
  barrier.arrived[warp] |= lanes;
  barrier.threads = threads;
  barrier.votes += std::popcount(lanes);
  barrier.true_votes += std::popcount(true_lanes);
  release_if_complete(id);
}

void Block::release_complete_barriers() {
  for (unsigned id = 0; id < barriers_per_block; ++id)
    if (barriers_[id].votes > 0)
      release_if_complete(id);
}

void Block::release_if_complete(unsigned id) {
  Barrier &barrier = barriers_[id];
  const auto has_arrived = [&](const Warp &warp) {
    return warp.live && (warp.live & ~barrier.arrived[warp.index]) == 0;
  };
  unsigned live = 0, arrived = 0;
  for (const Warp &warp : warps_) {
    live += warp.live ? 1 : 0;
    arrived += has_arrived(warp) ? 1 : 0;
  }
  if (arrived < (barrier.threads ? std::min(barrier.threads / warp_size, live) : live))
    return;

  Barrier next;
  for (Warp &warp : warps_) {
    if (has_arrived(warp)) {
      warp.leave_barrier(id, barrier.votes, barrier.true_votes);
    } else if (const Mask early = barrier.arrived[warp.index] & warp.live) {
      next.arrived[warp.index] = early;
      next.threads = barrier.threads;
      next.votes += std::popcount(early);
    }
  }
  barrier = next;
}

} // namespace gpusim
