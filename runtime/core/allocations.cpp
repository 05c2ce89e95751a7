#include "runtime/core/allocations.hpp"

#include "runtime/core/leaf_mutex.hpp"
#include "runtime/cuda/discovery.hpp"

#include <map>

namespace kcc::detail {
namespace {

using table = std::map<std::uintptr_t, location, std::greater<>>;

table &allocations() {
  static auto &all = *new table;
  return all;
}

} // namespace

void add_allocation(backend &owner, const void *data, std::size_t bytes) {
  const std::uintptr_t begin = address_of(data);
  const std::lock_guard lock(leaf_mutex<table>());
  allocations()[begin] = {.owner = &owner, .allocation = {begin, begin + bytes}};
}

backend *remove_allocation(const void *data) {
  const std::lock_guard lock(leaf_mutex<table>());
  const auto removed = allocations().extract(address_of(data));
  return removed ? removed.mapped().owner : nullptr;
}

location locate(std::uintptr_t address) {
  {
    const std::lock_guard lock(leaf_mutex<table>());
    const auto below = allocations().lower_bound(address);
    if (below != allocations().end() && address < below->second.allocation.end)
      return below->second;
  }
  const location place = cuda::locate_foreign(address);
  return place.owner && place.owner->memory.is_idle(address) ? location() : place;
}

} // namespace kcc::detail
