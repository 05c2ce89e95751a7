#pragma once

#include "tests/gpusim/machine/launch.hpp"

namespace gpusim {

/// What all blocks of a running kernel share.
struct Grid {
  const Launch &launch;
  Memory &memory;
  std::vector<std::byte> parameters;
  /// The zeroed memory in which NVIDIA's cooperative groups keep the grid's barrier.
  Address workspace = 0;
  std::uint64_t thread_instructions = 0;
  /// Time slices since a thread last exited or changed memory that others can see.
  std::size_t idle_slices = 0;
};

/// Every space's storage is this much longer than its size, for loads that start in bounds.
inline constexpr std::size_t storage_padding = 32;

} // namespace gpusim
