#include "runtime/data/overlap.hpp"

#include "runtime/data/graph.hpp"

namespace kcc::detail {
namespace {

struct reach {
  std::uintptr_t begin, end;
  std::uint32_t region;
  bool is_written;
};

/// All that a raw pointer can reach: its allocation, or every address where that is not known.
/// At the start of one allocation it may also be the end of the one before.
byte_range reach_of_pointer(std::uintptr_t address, presence &present) {
  if (address == 0)
    return {};
  const resident_entry *entry = present.find({address, address});
  const byte_range allocation = entry ? entry->bytes : locate(address).allocation;
  return {std::min(allocation.begin, address - 1), allocation.end};
}

/// Beside raw pointers an array stands for its whole allocation, whose end one of them may be.
byte_range reach_of_array(const array_argument &array, bool beside_pointers, presence &present) {
  const byte_range hull = array.hull();
  if (!beside_pointers || hull.size() == 0)
    return hull;
  if (const resident_entry *entry = present.find(hull); entry && entry->bytes.contains(hull))
    return entry->bytes;
  const location place = locate(array.data);
  return place.owner ? place.allocation : hull;
}

bool have_one_owner(const abi::kernel &kernel, std::size_t one, std::size_t other) {
  return one == other ||
         (data_of(kernel) && region_of(kernel, one).owner == region_of(kernel, other).owner);
}

/// The stub's own variable, which nothing else points to.
bool is_result(const abi::kernel &kernel, std::size_t index) {
  return (kernel.flags & abi::returns_value) &&
         kernel.memory[index].data_offset == kernel.parameters[kernel.parameter_count - 1].offset;
}

/// Two containers that stand in different memory have different elements.
bool have_separate_parents(const abi::kernel &kernel, const argument_block &block, std::size_t one,
                           std::size_t other) {
  const auto parent_of = [&](std::size_t index) -> std::optional<byte_range> {
    const abi::region &region = region_of(kernel, index);
    if (!(region.flags & abi::is_owned_alone) || region.parent == abi::no_region ||
        !is_placed(kernel.memory[region.parent]) || is_pointer(kernel.memory[region.parent]))
      return std::nullopt;
    return array_argument(kernel.memory[region.parent], block.bytes()).hull();
  };
  const std::optional<byte_range> first = parent_of(one), second = parent_of(other);
  return first && second && !first->overlaps(*second);
}

/// For the traced regions that are not placed.
bool links_are_plainly_disjoint(const abi::kernel &kernel, const argument_block &block) {
  const auto counts = [&](std::size_t index) {
    return is_used(kernel.memory[index]) && (region_of(kernel, index).flags & abi::is_traced);
  };
  for (std::size_t inner = 0; inner < kernel.memory_count; ++inner) {
    if (is_placed(kernel.memory[inner]) || !counts(inner))
      continue;
    for (std::size_t other = 0; other < kernel.memory_count; ++other)
      if (counts(other) &&
          (abi::may_write(kernel.memory[inner].use) || abi::may_write(kernel.memory[other].use)) &&
          !have_one_owner(kernel, inner, other) && !is_result(kernel, other) &&
          !have_separate_parents(kernel, block, inner, other))
        return false;
  }
  return true;
}

bool parts_are_disjoint(const abi::kernel &kernel, const argument_block &block, backend &device,
                        presence &present, std::vector<reach> all) {
  const object_graph graph(kernel, block.bytes(), device, present, object_graph::purpose::overlap);
  if (!graph.is_complete)
    return false;
  for (const part &each : graph.parts)
    if (each.is_used && each.bytes.size() != 0 && !is_placed(*each.argument))
      all.push_back(
          {each.bytes.begin, each.bytes.end, each.region, abi::may_write(each.argument->use)});
  std::ranges::sort(all, {}, &reach::begin);
  std::vector<reach> open; // For each region, the one that ends last.
  for (const reach &next : all) {
    std::erase_if(open, [&](const reach &earlier) { return earlier.end <= next.begin; });
    for (const reach &earlier : open)
      if ((earlier.is_written || next.is_written) &&
          !have_one_owner(kernel, earlier.region, next.region))
        return false;
    if (const auto same = std::ranges::find(open, next.region, &reach::region); same != open.end())
      same->end = std::max(same->end, next.end);
    else
      open.push_back(next);
  }
  return true;
}

} // namespace

bool are_disjoint(const abi::kernel &kernel, const argument_block &block, backend &device,
                  presence &present, bool may_visit_elements, std::uint64_t in_place) {
  const bool has_pointers =
      std::ranges::any_of(memory_of(kernel), [](const abi::memory_argument &each) {
        return is_placed(each) && is_pointer(each);
      });
  std::array<reach, max_placed> room;
  std::size_t count = 0;
  for (std::uint32_t index = 0; index < kernel.memory_count; ++index) {
    const abi::memory_argument &argument = kernel.memory[index];
    if (!is_placed(argument) || !is_used(argument))
      continue;
    const array_argument array(argument, block.bytes());
    const byte_range bytes = is_pointer(argument) ? reach_of_pointer(array.data, present)
                                                  : reach_of_array(array, has_pointers, present);
    if (bytes.size() != 0)
      room[count++] = {bytes.begin, bytes.end, index, abi::may_write(argument.use)};
  }
  const auto coincide = [&](std::uint32_t one, std::uint32_t other) {
    return std::max(one, other) < abi::max_disjoint_arguments && (in_place >> one & 1) &&
           (in_place >> other & 1) &&
           block.read<std::uintptr_t>(kernel.memory[one].data_offset) ==
               block.read<std::uintptr_t>(kernel.memory[other].data_offset);
  };
  const std::span placed(room.data(), count);
  for (const reach &one : placed)
    if (one.is_written)
      for (const reach &other : placed)
        if (one.begin < other.end && other.begin < one.end &&
            !have_one_owner(kernel, one.region, other.region) &&
            !coincide(one.region, other.region))
          return false;
  return !data_of(kernel) || links_are_plainly_disjoint(kernel, block) ||
         (may_visit_elements &&
          parts_are_disjoint(kernel, block, device, present, {placed.begin(), placed.end()}));
}

bool copies_stay_fresh(const abi::kernel &kernel, const argument_block &block, presence &present) {
  for (std::size_t object = 0; data_of(kernel) && object < kernel.memory_count; ++object) {
    const abi::list<abi::member_copy> copies = region_of(kernel, object).copies;
    const auto start =
        copies.count == 0 ? 0 : block.read<std::uintptr_t>(kernel.memory[object].data_offset);
    const auto is_copied = [&](byte_range written) {
      return std::ranges::any_of(copies, [&](const abi::member_copy &member) {
        return written.overlaps({start + member.offset, start + member.offset + member.size});
      });
    };
    for (std::size_t other = 0; start != 0 && other < kernel.memory_count; ++other) {
      const abi::memory_argument &argument = kernel.memory[other];
      if (!abi::may_write(argument.use) || !is_placed(argument) ||
          have_one_owner(kernel, object, other))
        continue;
      const array_argument array(argument, block.bytes());
      const abi::region &region = region_of(kernel, other);
      if (is_pointer(argument)) {
        // Another library's allocation has no known size, but is none of the host's memory.
        const location place = locate(array.data);
        if (is_copied(reach_of_pointer(array.data, present)) &&
            (!place.owner || locate(start).owner))
          return false;
      } else if (!(region.flags & abi::is_object)
                     ? is_copied(array.hull())
                     : std::ranges::any_of(region.written, [&](abi::byte_span member) {
                         return is_copied({array.data + member.offset,
                                           array.data + member.offset + member.size});
                       })) {
        return false;
      }
    }
  }
  return true;
}

} // namespace kcc::detail
