// Prefix sums of any length: scan each block, scan the blocks' totals, and add those back.
//
//   kcc run scan.cpp

#include <kcc/kcc.hpp>

#include <cstdlib>
#include <functional>
#include <iostream>
#include <numeric>
#include <vector>

constexpr unsigned block = 256;

[[kernel]] void scan_blocks(std::span<long> values, std::span<long> totals) {
  kcc::fixed_block<block>();
  const std::size_t i = kcc::global_idx();
  if (i >= values.size())
    return; // The others do not wait for a thread that has returned.
  values[i] = kcc::block_scan(values[i], std::plus{});
  if (kcc::thread_idx().x == block - 1 || i == values.size() - 1)
    totals[kcc::block_idx().x] = values[i];
}

[[kernel]] void add_earlier_blocks(std::span<long> values, std::span<const long> totals) {
  for (auto i : kcc::grid(std::size_t{block}, values.size()))
    values[i] += totals[i / block - 1];
}

void inclusive_scan(kcc::buffer<long> &values) {
  kcc::buffer<long> totals((values.size() + block - 1) / block);
  kcc::launch({.grid = totals.size(), .block = block}, scan_blocks, values, totals);
  if (totals.size() > 1) {
    inclusive_scan(totals);
    add_earlier_blocks(values, totals);
  }
}

int main() {
  std::vector<long> expected(70'001);
  for (std::size_t i = 0; i < expected.size(); ++i)
    expected[i] = static_cast<long>(i * i % 1009) - 500;
  kcc::buffer<long> values(expected);

  inclusive_scan(values);

  std::partial_sum(expected.begin(), expected.end(), expected.begin());
  const bool matches = values.to_vector() == expected;
  std::cout << (matches ? "The sums match" : "The sums differ from") << " the host's\n";
  return matches ? EXIT_SUCCESS : EXIT_FAILURE;
}
