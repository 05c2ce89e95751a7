// Decides whether a launch may use its kernel's fast entry.
#pragma once

#include "runtime/core/shape.hpp"
#include "runtime/data/overlap.hpp"

#include <algorithm>
#include <span>

namespace kcc::detail {

inline bool holds(const abi::word_condition &condition, const argument_block &block) {
  const std::uint64_t word = condition.size == sizeof(std::uint32_t)
                                 ? block.read<std::uint32_t>(condition.offset)
                                 : block.read<std::uint64_t>(condition.offset);
  return condition.least <= word && word <= condition.most &&
         (word & (condition.alignment - 1)) == 0;
}

inline bool has_small_arguments(const abi::kernel &kernel, const argument_block &block) {
  return std::ranges::all_of(memory_of(kernel), [&](const abi::memory_argument &each) {
    return !is_placed(each) || !is_used(each) || is_pointer(each) ||
           array_argument(each, block.bytes()).hull().size() <=
               abi::small_argument_elements * each.element_size;
  });
}

/// The block has been checked. Staging changes neither overlap nor alignment.
inline bool suits_arguments(const abi::kernel &kernel, const argument_block &block, backend &device,
                            presence &present) {
  const abi::fast_entry &fast = *kernel.fast;
  return (fast.needs & ~(abi::disjoint_arguments | abi::flat_launch | abi::small_arguments)) == 0 &&
         (!(fast.needs & abi::small_arguments) || has_small_arguments(kernel, block)) &&
         std::ranges::all_of(std::span(fast.conditions, fast.condition_count),
                             [&](const auto &condition) { return holds(condition, block); }) &&
         (!(fast.needs & abi::disjoint_arguments) ||
          are_disjoint(kernel, block, device, present, /*may_visit_elements=*/true,
                       hints_of(kernel).in_place));
}

inline bool suits_shape(const abi::fast_entry &fast, const shape &wanted) {
  const auto &[grid, block, shared_bytes] = wanted;
  return !(fast.needs & abi::flat_launch) || (volume(grid) == grid.x && volume(block) == block.x &&
                                              std::uint64_t{grid.x} * block.x <= fast.max_threads);
}

} // namespace kcc::detail
