// What the benchmark times: one job, done by kcc and by a baseline.
#pragma once

#include <algorithm>
#include <functional>
#include <random>
#include <string>
#include <vector>

namespace bench {

/// Both sides get the same memory, so that neither has the luckier alignment or pages.
struct comparison {
  std::string name, baseline;
  std::function<void()> with_kcc, with_baseline;
  /// Spoils the results, calls one side, and checks all of them.
  std::function<bool(const std::function<void()> &)> gives_right_results;
};

/// Grid loops and array expressions.
std::vector<comparison> loop_comparisons();
/// Barriers against the first OpenCL CPU device. None, with a notice, if there is no such device.
std::vector<comparison> block_comparisons();

inline std::vector<float> random_values(std::size_t size, float low, float high, unsigned seed) {
  std::mt19937 engine(seed);
  std::uniform_real_distribution<float> distribution(low, high);
  std::vector<float> values(size);
  std::ranges::generate(values, [&] { return distribution(engine); });
  return values;
}

} // namespace bench
