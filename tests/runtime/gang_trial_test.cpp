#include "runtime/cpu/gang_trial.hpp"

#include <gtest/gtest.h>

#include <string>

namespace {

using kcc::detail::cpu::gang_trial;
using std::chrono::nanoseconds;

/// A letter for each call: `g` with gangs, and `-` without.
std::string calls(gang_trial &trial, int count, int with_gangs, int without,
                  std::uint64_t bytes = 4096) {
  std::string ways;
  for (int call = 0; call < count; ++call) {
    const bool gangs = trial.wants_gangs(bytes);
    trial.record(gangs, bytes, nanoseconds(gangs ? with_gangs : without));
    ways += gangs ? 'g' : '-';
  }
  return ways;
}

TEST(GangTrial, ChangesToAClearlyFasterWay) {
  gang_trial guessed_gangs(true, true), guessed_none(false, true);
  EXPECT_EQ(calls(guessed_gangs, 8, 100, 80), "gg-g-g--");
  EXPECT_EQ(calls(guessed_none, 8, 80, 100), "--g-g-gg");
  EXPECT_TRUE(guessed_gangs.is_over());
}

TEST(GangTrial, KeepsTheGuessIfTheOtherWayIsHardlyFaster) {
  gang_trial trial(true, true);
  EXPECT_EQ(calls(trial, 8, 100, 95), "gg-g-ggg");
}

TEST(GangTrial, TriesNothingWithoutDoubt) {
  gang_trial trial(true, false);
  EXPECT_EQ(calls(trial, 8, 100, 1), "gggggggg");
}

TEST(GangTrial, ComparesOnlyCallsOfOneSize) {
  gang_trial trial(true, true);
  EXPECT_EQ(calls(trial, 4, 10, 1, 64), "gg-g");
  EXPECT_EQ(calls(trial, 8, 100, 200), "gg-g-ggg");
}

} // namespace
