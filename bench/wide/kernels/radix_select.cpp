// The key of a given rank among each row's 1,024, found bit by bit from counts across a block.
#ifdef ISPC
// clang-format off
export void kernel(uniform int first, uniform int end, uniform int rank,
                   const uniform unsigned int keys[], uniform unsigned int chosen[]) {
  for (uniform int row = first; row < end; ++row) {
    const uniform unsigned int *uniform from = keys + row * 1024;
    uniform unsigned int prefix = 0;
    for (uniform int bit = 31; bit >= 0; --bit) {
      const uniform unsigned int trial = prefix | (1u << bit);
      int below = 0;
      foreach (j = 0 ... 1024) below += from[j] < trial ? 1 : 0;
      if (reduce_add(below) <= rank) prefix = trial;
    }
    chosen[row] = prefix;
  }
}
// clang-format on
#else
#include "../wide.hpp"

namespace {

constexpr int length = 1024;

#ifdef KCC_SERIAL
void select_keys(int rows, int rank, std::span<const unsigned> keys, std::span<unsigned> chosen) {
  EACH(row, rows) {
    unsigned prefix = 0;
    for (int bit = 31; bit >= 0; --bit) {
      const unsigned trial = prefix | (1u << bit);
      int below = 0;
      for (int j = 0; j < length; ++j)
        below += keys[row * length + j] < trial;
      if (below <= rank)
        prefix = trial;
    }
    chosen[row] = prefix;
  }
}
#else
constexpr int threads = 128, per_thread = length / threads;

[[kernel]] void select_in_row(int rank, std::span<const unsigned> keys,
                              std::span<unsigned> chosen) {
  kcc::fixed_block<threads>();
  const int t = kcc::thread_idx().x, row = kcc::block_idx().x;
  unsigned mine[per_thread];
  for (int k = 0; k < per_thread; ++k)
    mine[k] = keys[row * length + k * threads + t];
  unsigned prefix = 0;
  for (int bit = 31; bit >= 0; --bit) {
    const unsigned trial = prefix | (1u << bit);
    int below = 0;
    for (const unsigned key : mine)
      below += key < trial;
    if (kcc::block_reduce(below, std::plus{}) <= rank)
      prefix = trial;
  }
  if (t == 0)
    chosen[row] = prefix;
}

void select_keys(int rows, int rank, std::span<const unsigned> keys, std::span<unsigned> chosen) {
  kcc::launch({.grid = rows, .block = threads}, select_in_row, rank, keys, chosen);
}
#endif

const bool entered = enter("radix_select", [](workspace &memory) -> job {
  const int rows = memory.scaled(512), rank = length * 9 / 10;
  const auto keys = memory.random<unsigned>(rows * length, 0, 4e9f);
  const auto chosen = memory.result<unsigned>(rows);
  return {[=] { select_keys(rows, rank, keys, chosen); }, in_parts(rows, rank, keys, chosen)};
});

} // namespace
#endif
