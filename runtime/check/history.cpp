#include "runtime/check/history.hpp"

#include <algorithm>

namespace kcc::detail::check {

void history::start_iteration(stamp time, iteration next) {
  if (!runs_.empty() && runs_.back().count == 1)
    runs_.back().step = next.k - runs_.back().first.k;
  if (!continue_run(time, next))
    runs_.push_back({time, next});
}

void history::clear() {
  turns_.clear();
  runs_.clear();
  last_found_ = 0;
}

std::uint64_t history::block_of(stamp access) const {
  return std::prev(std::ranges::upper_bound(turns_, access, {}, &turn::start))->block;
}

iteration history::iteration_of(stamp access) const {
  if (runs_.empty() || access < runs_.front().start)
    return {};
  if (access < runs_[last_found_].start ||
      (last_found_ + 1 < runs_.size() && access >= runs_[last_found_ + 1].start))
    last_found_ = std::ranges::upper_bound(runs_, access, {}, &run::start) - runs_.begin() - 1;
  const run &found = runs_[last_found_];
  if (access >= found.end)
    return {};
  return found.at(std::min((access - found.start) / one_tick, found.count - 1));
}

} // namespace kcc::detail::check
