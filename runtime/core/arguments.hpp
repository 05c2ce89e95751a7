// The argument block, and the memory that the pointers, spans and views in it refer to.
#pragma once

#include "runtime/abi/data.hpp"
#include "runtime/core/allocations.hpp"
#include "runtime/core/text.hpp"

#include <array>
#include <cstring>
#include <span>

namespace kcc::detail {

template <class T> T read_at(const std::byte *place) {
  T value;
  std::memcpy(&value, place, sizeof value);
  return value;
}

class argument_block {
public:
  /// `values[i]` points to the value of parameter i.
  argument_block(const kernel_code &code, void *const *values);
  argument_block(const argument_block &) = delete;
  argument_block &operator=(const argument_block &) = delete;

  abi::argument_header *header() { return reinterpret_cast<abi::argument_header *>(bytes_); }
  [[nodiscard]] std::byte *bytes() const { return bytes_; }

  template <class T> [[nodiscard]] T read(std::size_t offset) const {
    return read_at<T>(bytes_ + offset);
  }
  void write(std::size_t offset, std::uintptr_t word) {
    std::memcpy(bytes_ + offset, &word, sizeof word);
  }

private:
  /// The parameters, with room for the header, for padding, and to align the whole.
  std::array<std::byte, 4 * abi::max_parameter_bytes> storage_;
  std::byte *bytes_;
};

/// The most memory arguments that one block can have the addresses of.
constexpr std::size_t max_placed = abi::max_parameter_bytes / sizeof(void *) + 1;

/// Whether the kernel may touch its elements.
constexpr bool is_used(const abi::memory_argument &argument) {
  return argument.use > abi::access::inquiry;
}

/// Whether the argument block has its address.
constexpr bool is_placed(const abi::memory_argument &argument) { return argument.data_offset != 0; }

constexpr bool is_pointer(const abi::memory_argument &argument) {
  return argument.kind == abi::memory_kind::pointer;
}

inline std::span<const abi::memory_argument> memory_of(const abi::kernel &kernel) {
  return {kernel.memory, kernel.memory_count};
}

/// Null for a kernel that has only plain spans, views and pointers.
inline const abi::data_plan *data_of(const abi::kernel &kernel) {
  return kernel.version >= abi::data_version ? kernel.data : nullptr;
}

inline const abi::launch_hints &hints_of(const abi::kernel &kernel) {
  static constexpr abi::launch_hints none{};
  return kernel.flags & abi::has_hints ? *kernel.hints : none;
}

inline const abi::region &region_of(const abi::kernel &kernel, std::size_t index) {
  static constexpr abi::region plain{.links = {},
                                     .needed = {},
                                     .written = {},
                                     .copies = {},
                                     .guards = {},
                                     .derived = {},
                                     .flags = abi::is_fixed | abi::is_traced,
                                     .parent = abi::no_region,
                                     .owner = abi::no_region};
  return data_of(kernel) ? kernel.data->regions[index] : plain;
}

template <class... Parts>
[[noreturn]] void refuse(const abi::memory_argument &argument, const Parts &...parts) {
  fail("argument '", argument.name, "' ", parts...);
}

/// One dimension of a span or view. A span has one.
struct axis {
  std::uint64_t extent;
  std::int64_t stride; ///< In elements.
};

/// A span, view or container as it stands in `holder`, which is a block or an element.
class array_argument {
public:
  array_argument(const abi::memory_argument &descriptor, const std::byte *holder)
      : descriptor(descriptor), data(read_at<std::uintptr_t>(holder + descriptor.data_offset)),
        holder(holder) {}

  [[nodiscard]] std::size_t rank() const {
    return descriptor.kind == abi::memory_kind::view ? descriptor.rank : 1;
  }
  [[nodiscard]] axis along(std::size_t dimension) const;
  /// From its lowest byte to its highest, gaps included. Empty where it has no elements.
  [[nodiscard]] byte_range hull() const {
    // A launch asks this of each of its containers.
    if (descriptor.kind == abi::memory_kind::span) {
      const auto count = read_at<std::uint64_t>(holder + descriptor.extents_offset);
      if ((count | descriptor.element_size) >> 31 == 0 && data >> 62 == 0)
        return {data, data + count * descriptor.element_size};
    }
    return hull_of_any();
  }

  /// It has elements. Throws if they are used, and are null or misaligned.
  void check_address() const;
  /// The same for memory that `device` cannot use.
  void check_place(const location &place, byte_range hull, const backend &device) const;

  const abi::memory_argument &descriptor;
  const std::uintptr_t data;
  const std::byte *const holder;

private:
  [[nodiscard]] byte_range hull_of_any() const;
};

/// Where a raw pointer leads, which may be just past an allocation.
location locate_pointee(std::uintptr_t address, const backend &device);

/// Throws if that is another device's memory.
void check_owner(const abi::memory_argument &argument, const location &place,
                 const backend &device);

} // namespace kcc::detail
