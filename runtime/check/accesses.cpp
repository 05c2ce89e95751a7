// Compares each access with the earlier ones to the same bytes.
#include "runtime/check/findings.hpp"

#include <algorithm>

namespace kcc::detail::check {
namespace {

/// The smallest group that holds two accesses which no barrier orders.
enum class distance { ordered, thread, warp, block, grid };

/// One access of a kernel. Its kind is fixed so that the common case is a few instructions.
template <access_kind Kind> class access {
public:
  access(thread_state &self, std::uintptr_t address, std::uint32_t place, std::uint32_t flags)
      : self_(self), block_(*self.block),
        own_((flags & abi::follows_thread ? self.now & ~roaming : self.now) |
             (place <= max_place ? place : 0)),
        is_shared_(address - block_.shared.begin < block_.shared.size()),
        piece_bytes_(is_shared_ ? flags >> abi::piece_shift : 0) {}

  [[gnu::always_inline]] void check(std::uintptr_t address, std::uint64_t bytes) {
    const std::size_t offset = address % shadow_page::bytes;
    shadow_page *page = self_.launch->memory.recent(address);
    if (!page || bytes != page->cell_bytes() || (offset & (bytes - 1)) != 0) [[unlikely]]
      return access(*this).check_range(address, bytes);
    const std::size_t cell = page->cell_at(offset);
    if (!visit(*page, cell, address) && piece_bytes_ != 0) [[unlikely]]
      report_uninitialised(self_, address, place_of(own_));
  }

private:
  [[gnu::noinline]] void check_range(std::uintptr_t start, std::uint64_t bytes) {
    if (address_of(__builtin_frame_address(0)) <= start && start < self_.stack_top)
      return;
    const std::uint64_t piece = std::min<std::uint64_t>(piece_bytes_, bytes);
    std::optional<std::uint64_t> gap;
    std::uint64_t unwritten_from = 0;
    for (std::uint64_t done = 0; done < bytes;) {
      shadow_page &page = self_.launch->memory.page_of(start + done);
      std::size_t offset = (start + done) % shadow_page::bytes;
      const std::size_t end = offset + std::min(bytes - done, shadow_page::bytes - offset);
      page.divide_at(offset | end);
      for (; offset < end; offset += page.cell_bytes()) {
        const bool was_written = visit(page, page.cell_at(offset), start + done);
        done += page.cell_bytes();
        if (was_written)
          unwritten_from = done;
        else if (piece != 0 && !gap && (unwritten_from + piece - 1) / piece < done / piece)
          gap = unwritten_from;
      }
    }
    if (gap)
      report_uninitialised(self_, start + *gap, place_of(own_));
  }

  /// Gives whether this block had written the cell.
  [[gnu::always_inline]] bool visit(shadow_page &page, std::size_t cell, std::uintptr_t address) {
    constexpr bool writes = Kind == plain_write || Kind == atomic_write;
    const auto compare = [&](access_kind kind, unsigned plane) __attribute__((always_inline)) {
      const stamp earlier = page.get(plane, cell);
      if (distance_to(earlier) != distance::ordered) [[unlikely]]
        judge(self_, address, own_, {earlier, kind});
    };
    const auto compare_both = [&](access_kind kind) __attribute__((always_inline)) {
      compare(kind, kind);
      compare(kind, kind + 1);
    };
    stamp written = page.get(plain_write, cell);
    compare(plain_write, plain_write);
    if (writes)
      compare_both(plain_read);
    if (page.has_atomics()) {
      written = std::max(written, page.get(atomic_write, cell));
      if (Kind == plain_write || Kind == plain_read)
        compare_both(atomic_write);
      if (Kind == plain_write)
        compare_both(atomic_read);
    }
    remember(page, cell);
    return written >= block_.start_time;
  }

  /// Of accesses that nothing orders among themselves, keeps the two that are farthest apart.
  /// Whatever no barrier orders after one of the rest is unordered with one of those two.
  [[gnu::always_inline]] void remember(shadow_page &page, std::size_t cell) const {
    const distance first =
        Kind == plain_write ? distance::ordered : distance_to(page.get(Kind, cell));
    if (first == distance::ordered)
      page.set(Kind, cell, own_);
    else if (distance_to(page.get(Kind + 1, cell)) <= first)
      page.set(Kind + 1, cell, own_);
  }

  [[nodiscard, gnu::always_inline]] distance distance_to(stamp earlier) const {
    const launch_state &launch = *self_.launch;
    // What other blocks did in this block's shared memory was in their own.
    if (earlier < block_.turn_time)
      return is_shared_ || earlier < launch.barriers.time ? distance::ordered : distance::grid;
    const unsigned apart = thread_of(earlier ^ own_);
    const bool both_roam = (earlier & own_ & roaming) != 0;
    if (apart == 0 && (!both_roam || earlier >= self_.iteration_start))
      return distance::ordered;
    // Two iterations might have run in different blocks.
    if (!both_roam || is_shared_ || launch.has_one_block)
      if (earlier < block_.barriers.time || (apart < warp_size && earlier < self_.warp->time))
        return distance::ordered;
    if (apart != 0)
      return apart < warp_size ? distance::warp : distance::block;
    // Loops over equal ranges give a thread the same values.
    return earlier < self_.loop_start && launch.past.iteration_of(earlier) == self_.current
               ? distance::ordered
               : distance::thread;
  }

  /// Only a release and an acquire can still order the two.
  [[gnu::noinline]] static void judge(thread_state &self, std::uintptr_t address, stamp own,
                                      past_access earlier) {
    const std::uint64_t rank =
        rank_of(self.launch->past.block_of(earlier.when), thread_of(earlier.when));
    for (const knowledge *known : {&self.acquired, &self.warp->known, &self.block->barriers.known})
      if (known->covers(rank, earlier.when))
        return;
    report_race(self, address, {own, Kind}, earlier);
  }

  thread_state &self_;
  const block_state &block_;
  const stamp own_;
  const bool is_shared_;
  const std::uint32_t piece_bytes_;
};

template <access_kind Kind>
[[gnu::always_inline]] inline void check(abi::checked_thread *thread, const void *address,
                                         std::uint64_t bytes, std::uint32_t place,
                                         std::uint32_t flags) {
  thread_state &self = *static_cast<thread_state *>(thread);
  guarded(self, [&]() __attribute__((always_inline)) {
    access<Kind>(self, address_of(address), place, flags).check(address_of(address), bytes);
  });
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
