#include "runtime/check/arguments.hpp"

#include "runtime/core/arguments.hpp"
#include "runtime/core/text.hpp"

#include <algorithm>
#include <span>
#include <utility>

namespace kcc::detail::check {

/// False if each step along an axis is longer than all that the shorter axes span.
static bool may_repeat_elements(const array_argument &array) {
  std::vector<axis> axes;
  for (std::size_t dimension = 0; dimension < array.rank(); ++dimension)
    if (const axis each = array.along(dimension); each.extent > 1)
      axes.push_back({each.extent, std::abs(each.stride)});
  std::ranges::sort(axes, {}, &axis::stride);
  std::uint64_t spanned = 0;
  for (const auto [extent, stride] : axes) {
    if (std::cmp_less_equal(stride, spanned))
      return true;
    spanned += (extent - 1) * stride;
  }
  return false;
}

argument_memory::argument_memory(const launch_request &request) {
  const abi::kernel &kernel = request.code.descriptor;
  const auto *block = reinterpret_cast<const std::byte *>(request.arguments);
  for (const abi::memory_argument &descriptor : memory_of(kernel)) {
    const array_argument array(descriptor, block);
    regions_.push_back({&descriptor, array.data, {}});
    if (is_used(descriptor) && !is_placed(descriptor))
      regions_.back().bytes = location().allocation; // It may be anywhere.
    else if (is_used(descriptor) && array.data != 0)
      regions_.back().bytes = is_pointer(descriptor) ? locate(array.data).allocation : array.hull();
    regions_.back().is_object = region_of(kernel, regions_.size() - 1).flags & abi::is_object;
    regions_.back().may_repeat = descriptor.kind == abi::memory_kind::view && is_used(descriptor) &&
                                 is_placed(descriptor) && may_repeat_elements(array);
  }
}

std::uint64_t argument_memory::watched() const {
  std::uint64_t bits = 0;
  for (std::size_t index = 0; index < std::min<std::size_t>(regions_.size(), 64); ++index)
    if (std::ranges::any_of(regions_, [&](const region &other) {
          return may_write(other.descriptor->use) && other.bytes.overlaps(regions_[index].bytes);
        }))
      bits |= std::uint64_t{1} << index;
  return bits;
}

std::uint64_t argument_memory::solitary() const {
  std::uint64_t bits = 0;
  for (std::size_t index = 0; index < std::min<std::size_t>(regions_.size(), 64); ++index)
    if (const region &own = regions_[index];
        !own.may_repeat && std::ranges::none_of(regions_, [&](const region &other) {
          return &other != &own && other.bytes.overlaps(own.bytes);
        }))
      bits |= std::uint64_t{1} << index;
  return bits;
}

std::string argument_memory::name_of(std::uintptr_t address) const {
  // Of arguments that overlap, one that is written says more.
  const region *found = nullptr;
  for (const region &candidate : regions_)
    if (candidate.bytes.contains({address, address + 1}) && candidate.bytes.begin != 0 &&
        (!found || (!may_write(found->descriptor->use) && may_write(candidate.descriptor->use))))
      found = &candidate;
  if (!found)
    return "global memory";
  const abi::memory_argument &argument = *found->descriptor;
  if (found->is_object)
    return concat("byte ", address - found->data, " of ", argument.name);
  const auto size = static_cast<std::int64_t>(std::max<std::uint64_t>(argument.element_size, 1));
  const auto offset = static_cast<std::int64_t>(address - found->data);
  return concat(argument.name, argument.kind == abi::memory_kind::view ? ".data()[" : "[",
                (offset < 0 ? offset - size + 1 : offset) / size, "]");
}

} // namespace kcc::detail::check
