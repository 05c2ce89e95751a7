// Holds a function of the intrinsic table to the bound that the table states.
#pragma once

#include "config/Intrinsics.h"

namespace kcc::detail::test {

/// How the kernels were built, and where they run.
struct Target {
  MathProfile Profile;
  bool IsGpu;
};

/// The rows that kcc supplies, as opposed to a header.
std::vector<std::string> suppliedFunctions();

/// Fails or skips the current test. Records the worst errors as its properties.
void checkBounds(const Intrinsic &Row, Target On);

} // namespace kcc::detail::test
