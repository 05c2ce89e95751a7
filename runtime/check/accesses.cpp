// Compares each access with the earlier ones to the same bytes.
#include "runtime/check/findings.hpp"

#include <algorithm>

namespace kcc::detail::check {
namespace {

/// The smallest group that holds two accesses which no barrier orders.
enum class distance {
  ordered,
  thread,
  warp,
  block,
  grid,
  /// One thread made them in different grid loops. The iterations decide.
  other_loop,
};

/// One access of a kernel.
class access {
public:
  access(thread_state &self, access_kind kind, std::uintptr_t address, std::uint32_t place,
         std::uint32_t flags)
      : self_(self), block_(*self.block), kind_(kind),
        own_((flags & abi::follows_thread ? self.now() & ~roaming : self.now()) |
             (place <= max_place ? place : 0)),
        is_shared_(address - block_.shared.begin < block_.shared.size()), flags_(flags) {}

  /// Handles the usual access, of one whole cell and in no conflict, without a call. Does nothing
  /// and gives false for any other.
  [[gnu::always_inline]] bool check_usual(std::uintptr_t address, std::uint64_t bytes) const {
    shadow_page *page = self_.launch->memory.recent(address);
    if (!page || bytes != page->cell_bytes() || (address & (bytes - 1)) != 0)
      return false;
    const std::size_t cell = page->cell_at(address % shadow_page::bytes);
    const auto is_ordered = [&](access_kind, stamp earlier) __attribute__((always_inline)) {
      return distance_to(earlier) == distance::ordered;
    };
    if (!all_conflicting(*page, cell, is_ordered) ||
        (kind_ != plain_write && is_shared_ && !page->is_written_since(cell, block_.start_time)))
      return false;
    const auto measure = [&](stamp earlier)
                             __attribute__((always_inline)) { return distance_to(earlier); };
    const unsigned plane = plane_to_keep_it(*page, cell, measure);
    return plane == no_plane || (plane != unsure && page->try_set(plane, cell, own_));
  }

  void check(std::uintptr_t start, std::uint64_t bytes) const {
    if ((address_of(__builtin_frame_address(0)) <= start && start < self_.stack_top) ||
        block_.storage.contains({start, start + 1}))
      return;
    const std::uint64_t piece =
        is_shared_ ? std::min<std::uint64_t>(flags_ >> abi::piece_shift, bytes) : 0;
    std::optional<std::uint64_t> gap;
    std::uint64_t unwritten_from = 0;
    for (std::uint64_t done = 0; done < bytes;) {
      shadow_page &page = self_.launch->memory.page_of(start + done);
      std::size_t offset = (start + done) % shadow_page::bytes;
      const std::size_t end = offset + std::min(bytes - done, shadow_page::bytes - offset);
      page.divide_at(offset | end);
      for (; offset < end; offset += page.cell_bytes()) {
        const bool is_missing =
            piece != 0 && !page.is_written_since(page.cell_at(offset), block_.start_time);
        check_cell(page, page.cell_at(offset), start + done);
        done += page.cell_bytes();
        if (!is_missing)
          unwritten_from = done;
        else if (!gap && (unwritten_from + piece - 1) / piece < done / piece)
          gap = unwritten_from;
      }
    }
    if (gap)
      report_uninitialised(self_, start + *gap, place_of(own_), flags_);
  }

private:
  static constexpr unsigned no_plane = shadow_page::plane_count, unsure = no_plane + 1;

  void check_cell(shadow_page &page, std::size_t cell, std::uintptr_t address) const {
    // Loops over equal ranges give a thread the same values.
    const auto measure = [&](stamp earlier) {
      const distance found = distance_to(earlier);
      if (found != distance::other_loop)
        return found;
      return self_.launch->past.iteration_of(earlier) == self_.current ? distance::ordered
                                                                       : distance::thread;
    };
    all_conflicting(page, cell, [&](access_kind kind, stamp earlier) {
      if (measure(earlier) != distance::ordered && !has_acquired(earlier))
        report_race(self_, address, {own_, kind_}, {earlier, kind});
      return true;
    });
    if (const unsigned plane = plane_to_keep_it(page, cell, measure); plane != no_plane)
      page.set(plane, cell, own_);
  }

  /// Whether `test` holds for each remembered access of a kind that conflicts with this one.
  template <class Test>
  [[gnu::always_inline]] bool all_conflicting(const shadow_page &page, std::size_t cell,
                                              Test test) const {
    const auto both = [&](access_kind kind) __attribute__((always_inline)) {
      return test(kind, page.get(kind, cell)) && test(kind, page.get(kind + 1, cell));
    };
    const bool writes = kind_ == plain_write || kind_ == atomic_write;
    const bool meets_atomics = kind_ < atomic_write && page.has_atomics();
    return test(plain_write, page.get(plain_write, cell)) && (!writes || both(plain_read)) &&
           (!meets_atomics || (both(atomic_write) && (!writes || both(atomic_read))));
  }

  /// Of accesses that nothing orders among themselves, the two that are farthest apart are kept.
  /// Whatever no barrier orders after one of the rest is unordered with one of those two.
  template <class Measure>
  [[gnu::always_inline]] unsigned plane_to_keep_it(const shadow_page &page, std::size_t cell,
                                                   Measure measure) const {
    if (kind_ == plain_write)
      return plain_write;
    const distance first = measure(page.get(kind_, cell));
    if (first == distance::ordered)
      return kind_;
    const distance second = measure(page.get(kind_ + 1, cell));
    if (first == distance::other_loop || second == distance::other_loop)
      return unsure;
    return second <= first ? kind_ + 1 : no_plane;
  }

  [[nodiscard, gnu::always_inline]] distance distance_to(stamp earlier) const {
    // What other blocks did in this block's shared memory was in their own.
    if (earlier < block_.turn_time)
      return is_shared_ || earlier < self_.launch->barriers.time ? distance::ordered
                                                                 : distance::grid;
    const unsigned apart = thread_of(earlier ^ own_);
    const bool both_roam = (earlier & own_ & roaming) != 0;
    // Two iterations might have run in different blocks.
    if (!both_roam || is_shared_ || self_.launch->has_one_block)
      if (earlier < block_.barriers.time || (apart < warp_size && earlier < self_.warp->time))
        return distance::ordered;
    if (apart != 0)
      return apart < warp_size ? distance::warp : distance::block;
    if (!both_roam || earlier >= self_.iteration_start)
      return distance::ordered;
    return earlier < self_.loop_start ? distance::other_loop : distance::thread;
  }

  [[nodiscard]] bool has_acquired(stamp earlier) const {
    const std::uint64_t rank = rank_of(self_.launch->past.block_of(earlier), thread_of(earlier));
    return self_.acquired.covers(rank, earlier) || self_.warp->known.covers(rank, earlier) ||
           block_.barriers.known.covers(rank, earlier);
  }

  thread_state &self_;
  const block_state &block_;
  const access_kind kind_;
  const stamp own_;
  const bool is_shared_;
  const std::uint32_t flags_;
};

[[gnu::noinline]] void check_any(thread_state &self, std::uintptr_t address, std::uint64_t bytes,
                                 std::uint32_t place, std::uint32_t flags,
                                 access_kind kind) noexcept {
  guarded(self, [&] { access(self, kind, address, place, flags).check(address, bytes); });
}

template <access_kind Kind>
[[gnu::always_inline]] inline void check(abi::checked_thread *thread, const void *pointer,
                                         std::uint64_t bytes, std::uint32_t place,
                                         std::uint32_t flags) {
  thread_state &self = *static_cast<thread_state *>(thread);
  const std::uintptr_t address = address_of(pointer);
  if (!access(self, Kind, address, place, flags).check_usual(address, bytes)) [[unlikely]]
    check_any(self, address, bytes, place, flags, Kind);
}

} // namespace

void check_atomic_access(thread_state &self, const void *address, std::uint64_t bytes,
                         std::uint32_t place, std::uint32_t flags) {
  if (flags & abi::writes)
    check<atomic_write>(&self, address, bytes, place, flags);
  else
    check<atomic_read>(&self, address, bytes, place, flags);
}

} // namespace kcc::detail::check

using namespace kcc::detail;

extern "C" KCC_API void kcc_check_read(abi::checked_thread *thread, const void *address,
                                       std::uint64_t bytes, std::uint32_t place,
                                       std::uint32_t flags) noexcept {
  check::check<check::plain_read>(thread, address, bytes, place, flags);
}

extern "C" KCC_API void kcc_check_write(abi::checked_thread *thread, const void *address,
                                        std::uint64_t bytes, std::uint32_t place,
                                        std::uint32_t flags) noexcept {
  check::check<check::plain_write>(thread, address, bytes, place, flags);
}
