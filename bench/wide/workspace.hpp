// The memory of one kernel's contest. Every side asks for the same arrays in the same order, and
// gets the same memory.
#pragma once

#include "../cpu/data.hpp"

#include <functional>
#include <memory>
#include <span>
#include <string>

namespace bench::wide {

using action = std::function<void()>;

/// What the other languages take for an argument.
template <class T> T plain(T number) { return number; }
template <class T> T *plain(std::span<T> values) { return values.data(); }

class workspace {
public:
  using values = std::vector<std::vector<double>>;

  explicit workspace(double scale) : scale_(scale) {}

  /// A count that the work is proportional to.
  [[nodiscard]] int scaled(int usual) const { return static_cast<int>(usual * scale_); }

  /// An input whose elements are `element(i)`.
  template <class Element> auto input(std::size_t size, const Element &element) {
    using T = decltype(element(size));
    const auto [elements, is_new] = next<T>(size);
    for (std::size_t i = 0; is_new && i < size; ++i)
      elements[i] = element(i);
    return std::span<const T>(elements);
  }

  /// An input of evenly distributed numbers in [low, high).
  template <class T = float> std::span<const T> random(std::size_t size, float low, float high) {
    return input(size, [=, seed = static_cast<unsigned>(used_)](std::size_t i) {
      return static_cast<T>(random_between(low, high, seed, i));
    });
  }

  /// Every side must write all of it. An element may be `error * (1 + |value|)` from OpenMP's,
  /// and a share of `outliers` further, where one rounding decides a branch.
  template <class T = float>
  std::span<T> result(std::size_t size, double error = 0, double outliers = 0) {
    const auto [elements, is_new] = next<T>(size);
    if (is_new)
      outputs_.push_back(
          {[elements] { std::fill(elements.begin(), elements.end(), T(123)); },
           [elements] { return std::vector<double>(elements.begin(), elements.end()); }, error,
           outliers});
    return elements;
  }

  void rewind() { used_ = 0; }

  /// Spoils the results first.
  [[nodiscard]] values results_of(const action &run) const {
    for (const output &each : outputs_)
      each.spoil();
    run();
    values all;
    for (const output &each : outputs_)
      all.push_back(each.read());
    return all;
  }

  [[nodiscard]] bool agree(const values &got, const values &wanted) const {
    for (std::size_t k = 0; k < got.size(); ++k) {
      const output &rule = outputs_[k];
      double different = 0;
      for (std::size_t i = 0; i < got[k].size(); ++i)
        different +=
            !(std::abs(got[k][i] - wanted[k][i]) <= rule.error * (1 + std::abs(wanted[k][i])));
      if (different > rule.outliers * static_cast<double>(got[k].size()))
        return false;
    }
    return !got.empty();
  }

private:
  struct output {
    action spoil;
    std::function<std::vector<double>()> read;
    double error, outliers;
  };

  template <class T> std::pair<std::span<T>, bool> next(std::size_t size) {
    const bool is_new = used_ == arrays_.size();
    if (is_new)
      arrays_.push_back(std::make_shared<array<T>>(size));
    return {*static_cast<array<T> *>(arrays_[used_++].get()), is_new};
  }

  double scale_;
  std::vector<std::shared_ptr<void>> arrays_;
  std::size_t used_ = 0;
  std::vector<output> outputs_;
};

/// One way to do a kernel's job.
struct entrant {
  std::string kernel, side, variant;
  std::function<action(workspace &)> prepare;
};

inline std::vector<entrant> &entrants() {
  static std::vector<entrant> all;
  return all;
}

} // namespace bench::wide
