#pragma once

#include "tests/gpusim/machine/warp.hpp"

namespace gpusim {

inline constexpr unsigned barriers_per_block = 16;

class Block {
public:
  explicit Block(Grid &grid);
  Block(const Block &) = delete;
  Block &operator=(const Block &) = delete;

  void start(std::uint64_t index);
  /// Returns when the block has finished, or one of its warps has used up a time slice.
  void run_slice();
  bool finished() const;

  /// `threads` is the number that the barrier waits for, or zero for all of them.
  void arrive(unsigned barrier, unsigned threads, unsigned warp, Mask lanes, Mask true_lanes);
  /// Threads that have exited count as arrived, so an exit can complete a barrier.
  void release_complete_barriers();

  std::uint64_t index = 0;
  Extent position;
  const std::size_t shared_size;
  std::vector<std::byte> shared;

private:
  struct Barrier {
    std::array<Mask, max_threads_per_block / warp_size> arrived{};
    unsigned threads = 0;
    unsigned votes = 0;
    unsigned true_votes = 0;
  };

  void release_if_complete(unsigned id);

  std::deque<Warp> warps_;
  std::array<Barrier, barriers_per_block> barriers_{};
};

} // namespace gpusim
