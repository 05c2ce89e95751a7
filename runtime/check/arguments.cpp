#include "runtime/check/arguments.hpp"

#include "runtime/core/arguments.hpp"
#include "runtime/core/text.hpp"

#include <algorithm>
#include <span>

namespace kcc::detail::check {
namespace {

bool overlap(byte_range one, byte_range other) {
  return std::max(one.begin, other.begin) < std::min(one.end, other.end);
}

} // namespace

argument_memory::argument_memory(const launch_request &request) {
  const abi::kernel &kernel = request.code.descriptor;
  std::vector<void *> values;
  for (const abi::parameter &parameter : std::span(kernel.parameters, kernel.parameter_count))
    values.push_back(pointer_to(address_of(request.arguments) + parameter.offset));
  const argument_block block(request.code, values.data());
  for (const abi::memory_argument &descriptor : std::span(kernel.memory, kernel.memory_count)) {
    const array_argument array(descriptor, block);
    const bool is_pointer = descriptor.kind == abi::memory_kind::pointer;
    regions_.push_back({&descriptor, array.data, {}});
    if (array.is_used() && array.data != 0)
      regions_.back().bytes = is_pointer ? locate(array.data).allocation : array.hull();
  }
}

std::uint64_t argument_memory::watched() const {
  std::uint64_t bits = 0;
  for (std::size_t index = 0; index < std::min<std::size_t>(regions_.size(), 64); ++index)
    if (std::ranges::any_of(regions_, [&](const region &other) {
          return may_write(other.descriptor->use) && overlap(other.bytes, regions_[index].bytes);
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
  const auto size = static_cast<std::int64_t>(std::max<std::uint64_t>(argument.element_size, 1));
  const auto offset = static_cast<std::int64_t>(address - found->data);
  return concat(argument.name, argument.kind == abi::memory_kind::view ? ".data()[" : "[",
                (offset < 0 ? offset - size + 1 : offset) / size, "]");
}

} // namespace kcc::detail::check
