#include "shuffle_reduction.hpp"

#include <kcc/kcc.hpp>

namespace bench::with_kcc {

[[kernel]] void shuffle_reduction(std::span<const float> values, std::span<float> total) {
  kcc::fixed_block<256>();
  float sum = 0;
  for (auto i : kcc::grid(values.size()))
    sum += values[i];
  for (unsigned distance = kcc::warp_size / 2; distance > 0; distance /= 2)
    sum += kcc::shuffle_down(sum, distance);
  if (kcc::lane_idx() == 0)
    kcc::atomic_add(total[0], sum);
}

} // namespace bench::with_kcc
