// Where the compiler cannot tell whether gangs are faster, the first calls try both ways.
#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <cstdint>

namespace kcc::detail::cpu {

/// Callers on several threads may spoil a measurement, which costs only time.
class gang_trial {
public:
  /// `usual` is the compiler's guess.
  gang_trial(bool usual, bool is_in_doubt) : usual_(usual), step_(is_in_doubt ? 0 : kept) {}

  [[nodiscard]] bool is_over() const { return step_ >= kept; }

  /// For the next call, whose arguments cover that much memory.
  [[nodiscard]] bool wants_gangs(std::uint64_t footprint_bytes) const {
    const unsigned step = step_;
    return usual_ != (step == changed || (is_other(step) && footprint_bytes == footprint_bytes_));
  }

  void record(bool had_gangs, std::uint64_t footprint_bytes, std::chrono::nanoseconds time) {
    unsigned step = step_;
    if (step >= kept || had_gangs != wants_gangs(footprint_bytes))
      return;
    // Only calls of one size compare.
    if (footprint_bytes_.exchange(footprint_bytes) != footprint_bytes || step == 0) {
      least_[0] = least_[1] = INT64_MAX;
      step = 0;
    }
    std::atomic<std::int64_t> &least = least_[is_other(step) ? 1 : 0];
    least = std::min<std::int64_t>(least, time.count());
    const bool is_clearly_faster = least_[1] < least_[0] - least_[0] / 10;
    step_ = step + 1 == kept && is_clearly_faster ? changed : step + 1;
  }

private:
  /// The calls of the trial are numbered from 0, and these are its outcomes.
  static constexpr unsigned kept = 6, changed = 7;

  /// The first call also pays for cold memory.
  static bool is_other(unsigned step) { return step == 2 || step == 4; }

  const bool usual_;
  std::atomic<unsigned> step_;
  std::atomic<std::uint64_t> footprint_bytes_ = 0;
  std::array<std::atomic<std::int64_t>, 2> least_{};
};

} // namespace kcc::detail::cpu
