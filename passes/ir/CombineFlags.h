// The flags of the primitives that reduce or scan. The device libraries share them.
#pragma once

namespace kcc::detail::combine {

/// The public headers give this or nothing.
inline constexpr unsigned Scans = 1;
/// The CPU pipeline adds these.
inline constexpr unsigned OfBlock = 2, IsWide = 4;
/// The GPU pipeline adds this where the block has whole warps, and no thread has returned.
inline constexpr unsigned AllTakePart = 8;
/// It adds this times an `Instruction`, where that does the operator's work.
inline constexpr unsigned FirstInstruction = 16;

enum Instruction { Add = 1, SignedMin, SignedMax, UnsignedMin, UnsignedMax, And, Or, Xor };

} // namespace kcc::detail::combine
