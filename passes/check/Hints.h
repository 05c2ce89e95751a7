// The last operand of Primitive::WatchAccess. The library shares these with the passes.
#pragma once

#include <stdint.h>

namespace kcc::detail::hint {

/// An access to shared memory that cannot race. It matters only if the memory is uninitialised.
inline constexpr uint32_t Quiet = 1;
/// Every block uses its shared memory as the first does.
inline constexpr uint32_t AlikeInBlocks = 2;
/// Each iteration of the kernel's one grid loop uses only its own element of the argument.
inline constexpr uint32_t OwnElement = 4;
/// With `OwnElement`, the bits from here up hold the argument's number.
inline constexpr uint32_t ArgumentShift = 8;

} // namespace kcc::detail::hint
