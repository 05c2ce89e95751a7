#include "runtime/check/shadow.hpp"

#include <bit>

namespace kcc::detail::check {

constinit std::array<stamp, shadow_page::bytes> shadow_page::no_accesses{};

void shadow_page::refine(std::size_t offsets) {
  const unsigned shift = std::countr_zero(offsets);
  for (unsigned plane = 0; plane < plane_count; ++plane) {
    if (!storage_[plane])
      continue;
    auto finer = std::make_unique_for_overwrite<stamp[]>(bytes >> shift);
    for (std::size_t cell = 0; cell < bytes >> shift; ++cell)
      finer[cell] = get(plane, cell_at(cell << shift));
    planes_[plane] = finer.get();
    storage_[plane] = std::move(finer);
  }
  shift_ = shift;
}

void shadow_page::add_plane(unsigned plane) {
  storage_[plane] = std::make_unique<stamp[]>(cell_at(bytes));
  planes_[plane] = storage_[plane].get();
  has_atomics_ |= plane >= atomic_write;
}

shadow_page &shadow::page_of(std::uintptr_t address) {
  if (shadow_page *page = recent(address))
    return *page;
  const std::uintptr_t number = address / shadow_page::bytes;
  shadow_page &page = pages_[number];
  recent_[slot_of(number)] = {number, &page};
  return page;
}

void shadow::clear() {
  recent_.fill({});
  pages_.clear();
}

} // namespace kcc::detail::check
