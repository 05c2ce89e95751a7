#pragma once

#include "data.hpp"

#include <algorithm>
#include <functional>

namespace bench {

/// Prepares the outputs, calls one side, and says whether its results are right.
using check = std::function<bool(const std::function<void()> &run)>;

struct tolerance {
  double error = 0;
  /// The share of results that may be further off, where one rounding decides a branch.
  double outliers = 0;
};

/// Every result must be written.
template <class T>
check writes(array<T> &results, const array<T> &expected, tolerance allowed = {}) {
  return [&results, &expected, allowed](const std::function<void()> &run) {
    constexpr T unwritten = std::numeric_limits<T>::max();
    std::ranges::fill(results, unwritten);
    run();
    std::size_t outliers = 0, missing = 0;
#pragma omp parallel for reduction(+ : outliers, missing)
    for (std::size_t i = 0; i < results.size(); ++i) {
      const double result = results[i];
      missing += !(result < unwritten);
      outliers += std::fabs(result - expected[i]) > allowed.error;
    }
    return missing == 0 && outliers <= allowed.outliers * results.size();
  };
}

/// The results are added to what is there.
template <class T> check accumulates(array<T> &results, const array<T> &expected) {
  return [&results, &expected](const std::function<void()> &run) {
    std::ranges::fill(results, T{});
    run();
    return results == expected;
  };
}

inline check both(check first, check second) {
  return [first = std::move(first), second = std::move(second)](const std::function<void()> &run) {
    return first(run) && second(run);
  };
}

} // namespace bench
