// Which block and which iteration ran at each time, for which a stamp has no room.
#pragma once

#include "runtime/check/stamp.hpp"

#include <array>
#include <vector>

namespace kcc::detail::check {

/// The last `rank` indices count, and the others are the same for equal values of those. Rank 0
/// stands for no iteration.
struct iteration {
  std::uint32_t rank = 0;
  std::array<std::uint64_t, 3> indices{};

  bool operator==(const iteration &) const = default;
};

/// Events come in the order of their times.
class history {
public:
  void start_block(stamp time, std::uint64_t block) { turns_.push_back({time, block}); }
  void start_iteration(stamp time, const iteration &next) {
    if (!runs_.empty() && runs_.back().take(time, next)) [[likely]]
      return;
    runs_.push_back({time, next});
  }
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
    std::uint64_t count = 1, step = 0;
    stamp end = UINT64_MAX;

    [[nodiscard]] iteration at(std::uint64_t position) const {
      return {first.rank, {first.indices[0], first.indices[1], first.indices[2] + position * step}};
    }
    bool take(stamp time, const iteration &next) {
      if (count == 1)
        step = next.indices[2] - first.indices[2];
      const bool fits = time == start + count * one_tick && next == at(count);
      count += fits ? 1 : 0;
      return fits;
    }
  };

  std::vector<turn> turns_;
  std::vector<run> runs_;
  mutable std::size_t last_found_ = 0;
};

} // namespace kcc::detail::check
