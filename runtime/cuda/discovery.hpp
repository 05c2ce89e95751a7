// Finds the GPUs, and the memory that other libraries have allocated on them.
#pragma once

#include "runtime/core/allocations.hpp"
#include "runtime/cuda/gpu.hpp"

namespace kcc::detail::cuda {

struct inventory {
  std::vector<gpu *> gpus;
  int driver_version = 0;
  std::string problem;    ///< Why there are no GPUs.
  bool is_broken = false; ///< There may well be a GPU behind that problem.
};

/// Initialises the driver on first use. Problems are part of the result.
const inventory &discover();

/// A child cannot use the driver that its parent initialised.
bool forked_after_discovery();

/// Asks the driver, if it is in use, about an address that is in none of kcc's allocations.
location locate_foreign(std::uintptr_t address);

} // namespace kcc::detail::cuda
