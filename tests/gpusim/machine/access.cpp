#include "tests/gpusim/machine/access.hpp"

#include <algorithm>
#include <cinttypes>
#include <cstdio>
#include <utility>

namespace gpusim {
namespace {

Region global_region(const Grid &grid, Access access, Address address) {
  const Allocation *found = grid.memory.find(address);
  if (!found || (found->device != grid.launch.device && !found->host_accessible()) ||
      (found->kind == MemoryKind::constant_bank && access != Access::read))
    return {};
  return {found->address, found->size, found->bytes};
}

/// All the bytes around the address that allow this kind of access.
Region whole_region(Warp &warp, Access access, Space space, Address address, unsigned lane) {
  Grid &grid = warp.grid;
  if (space == Space::global)
    return global_region(grid, access, address);
  if (space == Space::shared)
    return {space_origin, warp.block.shared_size, warp.block.shared.data(), space};
  if (space == Space::local && access != Access::atomic) {
    const Address top = warp.stack_top[lane];
    return {space_origin, top - space_origin,  warp.local(0, space_origin),
            space,        warp.local_stride(), top};
  }
  if (access != Access::read)
    return {};
  if (space == Space::constant)
    return {space_origin, grid.launch.module->constant_bytes, grid.launch.module->constant_data,
            space};
  return {space_origin, grid.launch.parameters.size(), grid.parameters.data(), space};
}

History *history_of(Grid &grid, const Region &region) {
  auto &history = grid.histories[{region.first, region.length}];
  // With calloc, the untouched pages of a huge allocation cost nothing.
  if (!history)
    history.reset(static_cast<History *>(std::calloc(region.length + storage_padding, 1)));
  return history.get();
}

[[gnu::noinline]] std::string describe(const char *problem, Access access, unsigned size,
                                       Space space, Address address) {
  constexpr const char *accesses[] = {"read", "write", "atomic access"};
  constexpr const char *spaces[] = {"generic", "global",   "shared",
                                    "local",   "constant", "parameter"};
  char text[128];
  std::snprintf(text, sizeof text, "%s %u-byte %s at %s address 0x%" PRIx64, problem, size,
                accesses[static_cast<int>(access)], spaces[static_cast<int>(space)], address);
  return text;
}

} // namespace

Region find_region(Warp &warp, const Instruction &instruction, Access access, unsigned size,
                   Address address, unsigned lane) {
  const bool generic = instruction.space == Space::generic;
  const Space space = generic ? space_of(address) : instruction.space;
  const Address window = generic && space != Space::global ? window_of(space) : 0;
  address -= window;
  Region region = whole_region(warp, access, space, address, lane);
  if (space == Space::global && (access != Access::read || instruction.non_coherent))
    region.history = history_of(warp.grid, region);
  region.length -= std::min<std::size_t>(region.length, instruction.checked_bytes - 1);

  if (address - region.first >= region.length) {
    const bool wrong_space =
        access == Access::atomic && space != Space::global && space != Space::shared;
    warp.fault(wrong_space ? CUDA_ERROR_INVALID_ADDRESS_SPACE : CUDA_ERROR_ILLEGAL_ADDRESS,
               describe("illegal", access, size, space, address), instruction, lane);
  }
  if ((address & (size - 1)) != 0)
    warp.fault(CUDA_ERROR_MISALIGNED_ADDRESS, describe("misaligned", access, size, space, address),
               instruction, lane);
  region.first += window;
  return region;
}

void record_history(Warp &warp, const Instruction &instruction, History *bytes, Address address,
                    unsigned lane) {
  const bool reads = instruction.non_coherent;
  const unsigned size = instruction.checked_bytes;
  for (History &byte : std::span(bytes, size))
    if (std::exchange(byte, reads ? History::non_coherent_read : History::written) ==
        (reads ? History::written : History::non_coherent_read))
      warp.fault(CUDA_ERROR_ILLEGAL_ADDRESS,
                 describe("ld.global.nc of memory that the kernel writes:",
                          reads ? Access::read : Access::write, size, Space::global, address),
                 instruction, lane);
}

} // namespace gpusim
