// Proves that a kernel stores to every element of a span or view, so that no upload is needed.
#pragma once

#include "frontend/Description.h"
#include "frontend/Kernel.h"

namespace kcc::detail {

/// Sets IsFullyWritten where a grid loop over the whole extent, which every thread reaches,
/// assigns to the element at its own index on every iteration.
void findOverwrites(const Kernel &K, KernelDescription &Description);

} // namespace kcc::detail
