// Knows whose memory an address is.
#pragma once

#include "runtime/core/backend.hpp"

#include <cstdint>

namespace kcc::detail {

/// The addresses from `begin` up to, but not including, `end`.
struct byte_range {
  std::uintptr_t begin = 0, end = 0;

  [[nodiscard]] std::size_t size() const { return end - begin; }
  [[nodiscard]] bool contains(byte_range inner) const {
    return begin <= inner.begin && inner.end <= end;
  }
};

inline std::uintptr_t address_of(const void *pointer) {
  return reinterpret_cast<std::uintptr_t>(pointer);
}

inline std::byte *pointer_to(std::uintptr_t address) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): addresses move between address spaces as numbers.
  return reinterpret_cast<std::byte *>(address);
}

struct location {
  backend *owner = nullptr;                 ///< Null for host memory, pinned or not.
  bool managed = false;                     ///< From cudaMallocManaged, which every device may use.
  byte_range allocation = {0, UINTPTR_MAX}; ///< Known only for kcc's own allocations.
};

void add_allocation(backend &owner, const void *data, std::size_t bytes);
/// Gives the allocation's owner, or null if there is no such allocation.
backend *remove_allocation(const void *data);

location locate(std::uintptr_t address);

} // namespace kcc::detail
