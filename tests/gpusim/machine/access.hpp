#pragma once

#include "tests/gpusim/machine/block.hpp"

namespace gpusim {

enum class Access { read, write, atomic };

struct Location {
  std::byte *bytes;
  Space space;
};

/// Turns one instruction's addresses into host bytes, and faults as the hardware would.
class Accessor {
public:
  Accessor(Warp &warp, const Instruction &instruction, Access access, unsigned size)
      : warp_(warp), instruction_(instruction), access_(access), size_(size) {}

  /// `base` is the value of the instruction's address register.
  [[gnu::always_inline]] Location locate(unsigned lane, Word base) const {
    Address address = base + instruction_.offset;
    if (instruction_.short_address)
      address = static_cast<std::uint32_t>(address);
    Space space = instruction_.space;
    if (space == Space::generic) {
      space = address < first_window ? Space::global : space_of(address);
      address -= space == Space::global ? 0 : window_of(space);
    }
    std::byte *bytes = find(space, address, lane);
    if (!bytes || (address & (size_ - 1)) != 0)
      report(space, address, lane, bytes != nullptr);
    return {bytes, space};
  }

private:
  bool fits(Address offset, std::size_t size) const {
    return offset < size && instruction_.checked_bytes <= size - offset;
  }

  [[gnu::always_inline]] std::byte *find(Space space, Address address, unsigned lane) const {
    Grid &grid = warp_.grid;
    const Address offset = address - space_origin;
    switch (space) {
    case Space::generic:
    case Space::global:
      if (fits(address - grid.recent.address, grid.recent.size))
        return grid.recent.at(address);
      return find_global(address);
    case Space::shared:
      return fits(offset, warp_.block.shared_size) ? &warp_.block.shared[offset] : nullptr;
    case Space::local:
      return access_ != Access::atomic && fits(offset, warp_.stack_top[lane] - space_origin)
                 ? warp_.local(lane, address)
                 : nullptr;
    case Space::constant:
      return access_ == Access::read && fits(offset, grid.launch.module->constant_bytes)
                 ? grid.launch.module->constant_data + offset
                 : nullptr;
    case Space::parameter:
      return access_ == Access::read && fits(offset, grid.launch.parameters.size())
                 ? &grid.parameters[offset]
                 : nullptr;
    }
    return nullptr;
  }

  std::byte *find_global(Address address) const;
  [[noreturn]] void report(Space space, Address address, unsigned lane, bool in_bounds) const;

  Warp &warp_;
  const Instruction &instruction_;
  Access access_;
  unsigned size_;
};

} // namespace gpusim
