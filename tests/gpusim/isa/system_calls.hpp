#pragma once

#include "tests/gpusim/program.hpp"

namespace gpusim {

/// Gives a body to a declared function that the driver provides: `vprintf`, `__assertfail`,
/// `malloc` or `free`. False for any other name.
bool define_system_call(Function &function);

} // namespace gpusim
