// How many of a GPU's threads a call has work for.
#pragma once

#include "runtime/core/arguments.hpp"

namespace kcc::detail {

/// Leaves out the blocks of a plain call that would get no iteration of any loop.
void fit_to_work(shape &filling, const kernel_code &code, const argument_block &block);

} // namespace kcc::detail
