#include "runtime/check/knowledge.hpp"

#include <algorithm>

namespace kcc::detail::check {
namespace {

constexpr std::size_t max_facts = 8;

bool implies(const knowledge::fact &one, const knowledge::fact &other) {
  return one.first <= other.first && other.last <= one.last && other.time <= one.time;
}

} // namespace

void knowledge::add(fact news) {
  if (std::ranges::any_of(facts_, [&](const fact &known) { return implies(known, news); }))
    return;
  std::erase_if(facts_, [&](const fact &known) { return implies(news, known); });
  facts_.insert(std::ranges::lower_bound(facts_, news.time, std::greater(), &fact::time), news);
  if (facts_.size() <= max_facts)
    return;
  const fact oldest = facts_.back();
  facts_.pop_back();
  facts_.back().first = std::min(facts_.back().first, oldest.first);
  facts_.back().last = std::max(facts_.back().last, oldest.last);
}

bool knowledge::covers(std::uint64_t rank, stamp access) const {
  return std::ranges::any_of(
      facts_, [&](const fact &known) { return implies(known, {rank, rank, access + 1}); });
}

} // namespace kcc::detail::check
