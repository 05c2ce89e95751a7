// Which block and which iteration ran at each time, for which a stamp has no room.
#pragma once

#include "runtime/check/stamp.hpp"

#include <vector>

namespace kcc::detail::check {

/// The last `rank` indices count, and the others are the same for equal values of those. Rank 0
/// stands for no iteration.
struct iteration {
  std::uint64_t rank = 0, i = 0, j = 0, k = 0;

  bool operator==(const iteration &) const = default;
};

/// Events come in the order of their times.
class history {
public:
  void start_block(stamp time, std::uint64_t block) { turns_.push_back({time, block}); }
  /// Gives false, and does nothing, unless the iteration is the next of the latest run.
  bool continue_run(stamp time, iteration next) {
    if (runs_.empty() || time != runs_.back().start + runs_.back().count * one_tick ||
        next != runs_.back().at(runs_.back().count))
      return false;
    ++runs_.back().count;
    return true;
  }
  void start_iteration(stamp time, iteration next);
  void end_loop(stamp time) { runs_.back().end = time; }
  void clear();

  [[nodiscard]] std::uint64_t block_of(stamp access) const;
  [[nodiscard]] iteration iteration_of(stamp access) const;

private:
  struct turn {
    stamp start;
    std::uint64_t block;
  };

  /// Iterations that started a tick apart, and whose last indices are evenly spaced.
  struct run {
    stamp start;
    iteration first;
    std::uint64_t count = 1, step = 1;
    stamp end = UINT64_MAX;

    [[nodiscard]] iteration at(std::uint64_t position) const {
      return {first.rank, first.i, first.j, first.k + position * step};
    }
  };

  std::vector<turn> turns_;
  std::vector<run> runs_;
  mutable std::size_t last_found_ = 0;
};

} // namespace kcc::detail::check
