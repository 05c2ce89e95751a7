#include "tests/gpusim/machine/access.hpp"

#include <cinttypes>
#include <cstdio>

namespace gpusim {

std::byte *Accessor::find_global(Address address) const {
  Grid &grid = warp_.grid;
  const Allocation *found = grid.memory.find(address);
  if (!found || !fits(address - found->address, found->size) ||
      (found->device != grid.launch.device && !found->host_accessible()))
    return nullptr;
  // The remembered allocation is not checked again, so it must be writable.
  if (found->kind == MemoryKind::constant_bank)
    return access_ == Access::read ? found->at(address) : nullptr;
  grid.recent = *found;
  return found->at(address);
}

void Accessor::report(Space space, Address address, unsigned lane, bool in_bounds) const {
  constexpr const char *accesses[] = {"read", "write", "atomic access"};
  constexpr const char *spaces[] = {"generic", "global",   "shared",
                                    "local",   "constant", "parameter"};
  char what[128];
  std::snprintf(what, sizeof what, "%s %u-byte %s at %s address 0x%" PRIx64,
                in_bounds ? "misaligned" : "illegal", size_, accesses[static_cast<int>(access_)],
                spaces[static_cast<int>(space)], address);
  const bool wrong_space =
      access_ == Access::atomic && space != Space::global && space != Space::shared;
  warp_.fault(in_bounds     ? CUDA_ERROR_MISALIGNED_ADDRESS
              : wrong_space ? CUDA_ERROR_INVALID_ADDRESS_SPACE
                            : CUDA_ERROR_ILLEGAL_ADDRESS,
              what, instruction_, lane);
}

} // namespace gpusim
