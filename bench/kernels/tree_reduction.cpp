#include "tree_reduction.hpp"

#include <kcc/kcc.hpp>

namespace bench::with_kcc {
namespace {

[[kernel]] void reduce_blocks(std::span<const float> values, std::span<float> sums) {
  kcc::fixed_block<reduction_block>();
  [[shared]] float partial[reduction_block];
  const unsigned t = kcc::thread_idx().x;
  partial[t] = values[kcc::global_idx()];
  kcc::sync_block();
  for (unsigned half = reduction_block / 2; half > 0; half /= 2) {
    if (t < half)
      partial[t] += partial[t + half];
    kcc::sync_block();
  }
  if (t == 0)
    sums[kcc::block_idx().x] = partial[0];
}

} // namespace

void tree_reduction(std::span<const float> values, std::span<float> sums) {
  kcc::launch({.grid = sums.size(), .block = reduction_block}, reduce_blocks, values, sums);
}

} // namespace bench::with_kcc
