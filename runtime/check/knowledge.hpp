// The order that release and acquire operations add to that of barriers.
#pragma once

#include "runtime/check/stamp.hpp"

#include <vector>

namespace kcc::detail::check {

/// A set of accesses that are known to have happened: a vector clock whose entries are ranges of
/// threads. It stays small by claiming too much about the oldest, which can hide a race but never
/// invents one.
class knowledge {
public:
  /// Every access before `time` by a thread whose rank is from `first` to `last`.
  struct fact {
    std::uint64_t first, last;
    stamp time;
  };

  void add(fact news);
  void add(const knowledge &other) {
    for (const fact &news : other.facts_)
      add(news);
  }
  void clear() { facts_.clear(); }

  [[nodiscard]] bool empty() const { return facts_.empty(); }
  [[nodiscard]] bool covers(std::uint64_t rank, stamp access) const;

private:
  std::vector<fact> facts_; ///< The newest first.
};

} // namespace kcc::detail::check
