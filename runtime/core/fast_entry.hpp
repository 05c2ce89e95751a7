// Decides whether a launch may use its kernel's fast entry.
#pragma once

#include "runtime/core/arguments.hpp"
#include "runtime/core/shape.hpp"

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

/// All that a raw pointer can reach: its allocation, or every address where that is not known.
/// At the start of one allocation it may also be the end of the one before.
inline byte_range reach_of_pointer(std::uintptr_t address) {
  if (address == 0)
    return {};
  const byte_range allocation = locate(address).allocation;
  return {std::min(allocation.begin, address - 1), allocation.end};
}

/// Beside raw pointers an array stands for its whole allocation, whose end one of them may be.
inline byte_range reach_of_array(const array_argument &array, bool beside_pointers) {
  const byte_range hull = array.hull();
  if (!beside_pointers || hull.size() == 0)
    return hull;
  const location place = locate(array.data);
  return place.owner ? place.allocation : hull;
}

inline bool are_disjoint(std::span<const abi::memory_argument> arguments,
                         const argument_block &block) {
  if (arguments.size() > abi::max_disjoint_arguments)
    return false;
  const auto is_pointer = [](const abi::memory_argument &argument) {
    return argument.kind == abi::memory_kind::pointer;
  };
  const bool has_pointers = std::ranges::any_of(arguments, is_pointer);

  struct reach {
    std::uintptr_t begin, end;
    bool is_written;
  };
  std::array<reach, abi::max_disjoint_arguments> earlier;
  std::size_t count = 0;
  for (const abi::memory_argument &argument : arguments) {
    const array_argument array(argument, block);
    if (!array.is_used())
      continue;
    const byte_range bytes =
        is_pointer(argument) ? reach_of_pointer(array.data) : reach_of_array(array, has_pointers);
    if (bytes.size() == 0)
      continue;
    const bool is_written = abi::may_write(argument.use);
    for (const reach &other : std::span(earlier.data(), count))
      if ((is_written || other.is_written) && bytes.begin < other.end && other.begin < bytes.end)
        return false;
    earlier[count++] = {bytes.begin, bytes.end, is_written};
  }
  return true;
}

/// The block has passed `check_memory`. Staging changes neither overlap nor alignment.
inline bool suits_arguments(const abi::kernel &kernel, const argument_block &block) {
  const abi::fast_entry &fast = *kernel.fast;
  return (fast.needs & ~(abi::disjoint_arguments | abi::flat_launch)) == 0 &&
         std::ranges::all_of(std::span(fast.conditions, fast.condition_count),
                             [&](const auto &condition) { return holds(condition, block); }) &&
         (!(fast.needs & abi::disjoint_arguments) ||
          are_disjoint({kernel.memory, kernel.memory_count}, block));
}

inline bool suits_shape(const abi::fast_entry &fast, const shape &wanted) {
  const auto &[grid, block, shared_bytes] = wanted;
  return !(fast.needs & abi::flat_launch) || (volume(grid) == grid.x && volume(block) == block.x &&
                                              std::uint64_t{grid.x} * block.x <= fast.max_threads);
}

} // namespace kcc::detail
