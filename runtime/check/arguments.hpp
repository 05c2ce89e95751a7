// The memory behind a checked launch's arguments.
#pragma once

#include "runtime/core/allocations.hpp"

namespace kcc::detail::check {

class argument_memory {
public:
  explicit argument_memory(const launch_request &request);

  /// For abi::checked_thread::watched_arguments.
  [[nodiscard]] std::uint64_t watched() const;
  /// A bit for each argument whose elements overlap neither one another nor another argument.
  [[nodiscard]] std::uint64_t solitary() const;
  /// As the user might write it, "v[12]", if it is an argument's.
  [[nodiscard]] std::string name_of(std::uintptr_t address) const;

private:
  struct region {
    const abi::memory_argument *descriptor;
    std::uintptr_t data;
    byte_range bytes;
    bool is_object = false, may_repeat = false;
  };

  std::vector<region> regions_;
};

} // namespace kcc::detail::check
