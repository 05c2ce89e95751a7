#pragma once

namespace bench {

inline constexpr unsigned empty_block = 256;

namespace with_kcc {
/// Launches blocks that do nothing, and waits for them.
void launch_empty(unsigned blocks);
} // namespace with_kcc

} // namespace bench
