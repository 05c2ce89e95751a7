// Tests what the compiler assumed of the arguments' addresses.
#pragma once

#include "runtime/data/presence.hpp"

namespace kcc::detail {

/// Whether no memory that the kernel may write is also used through another argument. Unless
/// `may_visit_elements`, it gives false where only such a visit could tell. `in_place` is as
/// abi::launch_hints has it.
bool are_disjoint(const abi::kernel &kernel, const argument_block &block, backend &device,
                  presence &present, bool may_visit_elements, std::uint64_t in_place = 0);

/// Whether the kernel cannot write a member of which the block has a copy.
bool copies_stay_fresh(const abi::kernel &kernel, const argument_block &block, presence &present);

} // namespace kcc::detail
