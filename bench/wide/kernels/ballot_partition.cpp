// A quicksort's step: a stable partition of each 256 keys round a pivot, with ranks from ballots.
#ifdef ISPC
// clang-format off
export void kernel(uniform int first, uniform int end, const uniform int keys[],
                   const uniform int pivots[], uniform int parted[], uniform int splits[]) {
  for (uniform int block = first; block < end; ++block) {
    const uniform int start = block * 256, pivot = pivots[block];
    int count = 0;
    foreach (j = 0 ... 256) count += keys[start + j] < pivot ? 1 : 0;
    const uniform int total = (uniform int)reduce_add(count);
    splits[block] = total;
    uniform int placed = 0;
    foreach (j = 0 ... 256) {
      const int key = keys[start + j];
      const bool is_low = key < pivot;
      const int before = placed + exclusive_scan_add(is_low ? 1 : 0);
      parted[start + (is_low ? before : total + j - before)] = key;
      placed += popcnt(is_low);
    }
  }
}
// clang-format on
#else
#include "../wide.hpp"

#include <bit>

namespace {

constexpr int block_size = 256;

#ifdef KCC_SERIAL
void split(int blocks, std::span<const int> keys, std::span<const int> pivots,
           std::span<int> parted, std::span<int> splits) {
  EACH(block, blocks) {
    const int start = block * block_size, pivot = pivots[block];
    int total = 0;
    for (int j = 0; j < block_size; ++j)
      total += keys[start + j] < pivot;
    splits[block] = total;
    int before = 0;
    for (int j = 0; j < block_size; ++j) {
      const int key = keys[start + j];
      const bool is_low = key < pivot;
      parted[start + (is_low ? before : total + j - before)] = key;
      before += is_low;
    }
  }
}
#else
[[kernel]] void split_blocks(std::span<const int> keys, std::span<const int> pivots,
                             std::span<int> parted, std::span<int> splits) {
  constexpr int warps = block_size / 32;
  [[shared]] int counts[warps];
  const int t = kcc::thread_idx().x, lane = t % 32, warp = t / 32;
  const int block = kcc::block_idx().x, start = block * block_size;
  const int key = keys[start + t];
  const bool is_low = key < pivots[block];
  const unsigned votes = kcc::ballot(is_low);
  if (lane == 0)
    counts[warp] = std::popcount(votes);
  kcc::sync_block();
  int before = std::popcount(votes & ((1u << lane) - 1)), total = 0;
  for (int w = 0; w < warps; ++w) {
    if (w < warp)
      before += counts[w];
    total += counts[w];
  }
  parted[start + (is_low ? before : total + t - before)] = key;
  if (t == 0)
    splits[block] = total;
}

void split(int blocks, std::span<const int> keys, std::span<const int> pivots,
           std::span<int> parted, std::span<int> splits) {
  kcc::launch({.grid = blocks, .block = block_size}, split_blocks, keys, pivots, parted, splits);
}
#endif

const bool entered = enter("ballot_partition", [](workspace &memory) -> job {
  const int blocks = memory.scaled(4096);
  const auto keys = memory.random<int>(blocks * block_size, 0, 1e6f);
  const auto pivots = memory.random<int>(blocks, 2e5f, 8e5f);
  const auto parted = memory.result<int>(blocks * block_size), splits = memory.result<int>(blocks);
  return {[=] { split(blocks, keys, pivots, parted, splits); },
          in_parts(blocks, keys, pivots, parted, splits)};
});

} // namespace
#endif
