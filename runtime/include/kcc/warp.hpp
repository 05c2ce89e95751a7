// Operations among the 32 lanes of a warp. Every thread of the warp that exists and has not
// returned must make the same call.
#pragma once

#include <kcc/thread.hpp>

#include <type_traits>
#include <utility>

namespace kcc {
namespace detail {
inline namespace KCC_DETAIL_MODE {

/// Moves any trivially copyable value a word at a time. `lane` must take part.
template <class T> T read_lane(const T &value, unsigned lane) {
  static_assert(std::is_trivially_copyable_v<T>, "a value passes between threads as bytes");
  constexpr std::size_t count = (sizeof(T) + sizeof(unsigned) - 1) / sizeof(unsigned);
  unsigned words[count] = {};
  __builtin_memcpy(words, static_cast<const void *>(__builtin_addressof(value)), sizeof(T));
  [&]<std::size_t... Word>(std::index_sequence<Word...>) {
    ((words[Word] = kcc_device_shuffle(words[Word], lane)), ...);
  }(std::make_index_sequence<count>());
  T result = value;
  __builtin_memcpy(static_cast<void *>(__builtin_addressof(result)), words, sizeof(T));
  return result;
}

/// The lanes that take part, ranked from 0 with no gaps.
struct live_lanes {
  unsigned mask = kcc_device_ballot(1);

  bool contains(unsigned lane) const { return lane < warp_size && (mask >> lane & 1) != 0; }
  unsigned last() const { return warp_size - 1 - static_cast<unsigned>(__builtin_clz(mask)); }
  unsigned rank_of(unsigned lane) const {
    return static_cast<unsigned>(__builtin_popcount(mask & ((1U << lane) - 1)));
  }
  unsigned lane_at(unsigned rank) const {
    if ((mask & (mask + 1)) == 0)
      return rank;
    unsigned rest = mask;
#pragma GCC unroll 1 // A cold loop, which every shuffle of a reduction would repeat.
    for (; rank != 0; --rank)
      rest &= rest - 1;
    return static_cast<unsigned>(__builtin_ctz(rest));
  }
};

template <class T> T read_lane_or_own(const T &value, unsigned lane) {
  return read_lane(value, live_lanes().contains(lane) ? lane : lane_idx());
}

template <class T, class Op> T scan_lanes(T value, Op &op, live_lanes live) {
  const unsigned rank = live.rank_of(lane_idx());
  for (unsigned distance = 1; distance < warp_size; distance *= 2) {
    const T earlier = read_lane(value, live.lane_at(rank >= distance ? rank - distance : rank));
    if (rank >= distance)
      value = static_cast<T>(op(earlier, std::as_const(value)));
  }
  return value;
}

} // namespace KCC_DETAIL_MODE
} // namespace detail

inline namespace KCC_DETAIL_MODE {

inline void sync_warp() { detail::kcc_device_sync_warp(); }

/// A bit for each lane that votes true.
inline unsigned ballot(bool vote) { return detail::kcc_device_ballot(vote ? 1 : 0); }
inline bool any(bool vote) { return ballot(vote) != 0; }
inline bool all(bool vote) { return ballot(!vote) == 0; }

/// The value of `lane`, taken modulo 32. In every shuffle, a lane that does not take part gives
/// the caller its own value.
template <class T, class Lane> T shuffle(T value, Lane lane) {
  return detail::read_lane_or_own(value, static_cast<unsigned>(lane) % warp_size);
}

template <class T, class Distance> T shuffle_up(T value, Distance distance) {
  const auto lanes = static_cast<std::uint64_t>(distance);
  return detail::read_lane_or_own(
      value, lanes <= lane_idx() ? lane_idx() - static_cast<unsigned>(lanes) : warp_size);
}

template <class T, class Distance> T shuffle_down(T value, Distance distance) {
  const auto lanes = static_cast<std::uint64_t>(distance);
  return detail::read_lane_or_own(
      value, lanes < warp_size ? lane_idx() + static_cast<unsigned>(lanes) : warp_size);
}

template <class T, class Mask> T shuffle_xor(T value, Mask mask) {
  return detail::read_lane_or_own(value, lane_idx() ^ static_cast<unsigned>(mask));
}

/// Inclusive, in the order of the lanes: `op` must be associative, but need not commute.
template <class T, class Op> T warp_scan(T value, Op op) {
  return detail::scan_lanes(value, op, detail::live_lanes());
}

template <class T, class Op> T warp_reduce(T value, Op op) {
  const detail::live_lanes live;
  return detail::read_lane(detail::scan_lanes(value, op, live), live.last());
}

} // namespace KCC_DETAIL_MODE
} // namespace kcc
