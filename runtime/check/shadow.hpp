// The latest accesses to each piece of memory.
#pragma once

#include "runtime/check/stamp.hpp"

#include <array>
#include <memory>
#include <unordered_map>

namespace kcc::detail::check {

/// Each is also the number of its plane. Accesses that do not conflict with their own kind have
/// two planes, and this is the first.
enum access_kind : unsigned { plain_write = 0, plain_read = 1, atomic_write = 3, atomic_read = 5 };

/// A page of memory in cells as large as the accesses so far allow, with a stamp for each cell in
/// each plane. A plane takes memory once it is written.
class shadow_page {
public:
  static constexpr std::size_t bytes = 4096;
  static constexpr unsigned plane_count = 7;

  shadow_page() { planes_.fill(no_accesses.data()); }

  /// Makes cells small enough to start at these offsets, which are joined by `|`.
  void divide_at(std::size_t offsets) {
    if (offsets & (cell_bytes() - 1)) [[unlikely]]
      refine(offsets);
  }
  [[nodiscard]] std::size_t cell_bytes() const { return std::size_t{1} << shift_; }
  [[nodiscard]] std::size_t cell_at(std::size_t offset) const { return offset >> shift_; }
  [[nodiscard]] bool has_atomics() const { return has_atomics_; }

  [[nodiscard]] stamp get(unsigned plane, std::size_t cell) const { return planes_[plane][cell]; }
  [[nodiscard]] bool is_written_since(std::size_t cell, stamp time) const {
    return get(plain_write, cell) >= time || get(atomic_write, cell) >= time;
  }

  /// Fails where the plane has no memory yet.
  bool try_set(unsigned plane, std::size_t cell, stamp access) {
    if (storage_[plane])
      storage_[plane][cell] = access;
    return storage_[plane] != nullptr;
  }
  void set(unsigned plane, std::size_t cell, stamp access) {
    while (!try_set(plane, cell, access))
      add_plane(plane);
  }

private:
  void refine(std::size_t offsets);
  void add_plane(unsigned plane);

  static std::array<stamp, bytes> no_accesses;

  unsigned shift_ = 4;
  bool has_atomics_ = false;
  std::array<const stamp *, plane_count> planes_;
  std::array<std::unique_ptr<stamp[]>, plane_count> storage_;
};

class shadow {
public:
  /// Null unless the page of this address has been asked for lately.
  [[nodiscard]] shadow_page *recent(std::uintptr_t address) const {
    const std::uintptr_t number = address / shadow_page::bytes;
    const entry &found = recent_[slot_of(number)];
    return found.number == number ? found.page : nullptr;
  }
  shadow_page &page_of(std::uintptr_t address);
  void clear();

private:
  static constexpr unsigned slot_bits = 10;

  struct entry {
    std::uintptr_t number = 0;
    shadow_page *page = nullptr;
  };

  /// Fibonacci hashing, because arrays often lie a power of two apart.
  static std::size_t slot_of(std::uint64_t number) {
    return number * 0x9e3779b97f4a7c15 >> (64 - slot_bits);
  }

  std::array<entry, 1U << slot_bits> recent_;
  std::unordered_map<std::uintptr_t, shadow_page> pages_;
};

} // namespace kcc::detail::check
