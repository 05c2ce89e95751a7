#define KCC_SERIAL
#include <kcc/launch.hpp>

#include <gtest/gtest.h>

namespace {

/// Its type keeps these instantiations of `launch` apart from those of other files.
struct counter {
  int calls = 0;
};

void count(counter *target) { ++target->calls; }

TEST(Serial, LaunchRefusesAShapeBeforeRunning) {
  counter target;
  EXPECT_THROW(kcc::launch({.grid = 2}, count, &target), kcc::error);
  EXPECT_EQ(target.calls, 0);
  kcc::stream work;
  kcc::launch(work, count, &target);
  EXPECT_EQ(target.calls, 1);
}

} // namespace
