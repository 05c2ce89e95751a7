// A histogram that each block gathers in dynamic shared memory, then adds to the whole.
//
//   kcc run histogram.cpp

#include <kcc/kcc.hpp>

#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <random>
#include <vector>

[[kernel]] void histogram(std::span<const std::uint8_t> values, std::span<unsigned> counts) {
  const std::span<unsigned> block_counts = kcc::dynamic_shared<unsigned>();
  const auto own_bins =
      kcc::range(std::size_t{kcc::thread_idx().x}, counts.size(), std::size_t{kcc::block_dim().x});
  for (auto bin : own_bins)
    block_counts[bin] = 0;
  kcc::sync_block();
  for (auto i : kcc::grid(values.size()))
    kcc::atomic_add(block_counts[values[i] * counts.size() / 256], 1);
  kcc::sync_block();
  for (auto bin : own_bins)
    kcc::atomic_add(counts[bin], block_counts[bin]);
}

int main() {
  constexpr std::size_t bins = 100;
  std::minstd_rand random; // NOLINT(bugprone-random-generator-seed): each run checks the same data.
  std::vector<std::uint8_t> values(200'000);
  std::vector<unsigned> counts(bins), expected(bins);
  for (std::uint8_t &value : values) {
    value = random() % 128;
    value += random() % 128;
    ++expected[value * bins / 256];
  }

  kcc::launch({.grid = 32, .block = 128, .shared_bytes = bins * sizeof(unsigned)}, histogram,
              values, counts);

  std::cout << (counts == expected ? "The counts match" : "The counts differ from")
            << " the host's\n";
  return counts == expected ? EXIT_SUCCESS : EXIT_FAILURE;
}
