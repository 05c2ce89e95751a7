// What the checker remembers of one access, in one word.
#pragma once

#include <cstdint>

namespace kcc::detail::check {

/// From the top: the launch's clock, the thread's number in its block, `roaming`, and the place.
/// So stamps compare by time, and a time is a stamp whose other fields are 0. No access has stamp
/// 0.
using stamp = std::uint64_t;

inline constexpr unsigned thread_shift = 16, clock_shift = 26;
inline constexpr unsigned max_threads = 1U << (clock_shift - thread_shift), warp_size = 32;
inline constexpr stamp one_tick = stamp{1} << clock_shift;
/// The access belongs to an iteration of a grid loop, which any thread might have run.
inline constexpr stamp roaming = 1U << 15;
inline constexpr std::uint32_t max_place = roaming - 1;

constexpr unsigned thread_of(stamp access) { return (access >> thread_shift) % max_threads; }
constexpr std::uint32_t place_of(stamp access) { return access & max_place; }

/// A thread's number in the launch. Each warp and each block is a range of these.
constexpr std::uint64_t rank_of(std::uint64_t block, unsigned thread) {
  return block * max_threads + thread;
}

} // namespace kcc::detail::check
