// Where a thread is in its launch.
#pragma once

#include <kcc/detail/primitives.hpp>
#include <kcc/dim3.hpp>

#include <cstddef>

namespace kcc {

inline constexpr unsigned warp_size = 32;

namespace detail {
template <unsigned (&component)(int)> dim3 along_each_axis() {
  dim3 result;
  result.x = component(0);
  result.y = component(1);
  result.z = component(2);
  return result;
}
} // namespace detail

inline namespace KCC_DETAIL_MODE {

inline dim3 thread_idx() { return detail::along_each_axis<detail::kcc_device_thread_idx>(); }
inline dim3 block_idx() { return detail::along_each_axis<detail::kcc_device_block_idx>(); }
inline dim3 block_dim() { return detail::along_each_axis<detail::kcc_device_block_dim>(); }
inline dim3 grid_dim() { return detail::along_each_axis<detail::kcc_device_grid_dim>(); }

/// The thread's index among all threads along x.
inline std::size_t global_idx() {
  return std::size_t{block_idx().x} * block_dim().x + thread_idx().x;
}

/// The number of threads along x.
inline std::size_t global_size() { return std::size_t{grid_dim().x} * block_dim().x; }

inline unsigned lane_idx() {
  const dim3 thread = thread_idx(), block = block_dim();
  return ((thread.z * block.y + thread.y) * block.x + thread.x) % warp_size;
}

} // namespace KCC_DETAIL_MODE
} // namespace kcc
