// What the tests of block and warp programming share.
#pragma once

#include <kcc/kcc.hpp>

#include <gtest/gtest.h>

#include <span>
#include <string>
#include <vector>

using Ints = std::vector<int>;

/// The build compiles most tests twice. The second time, this gives their threads stacks on the
/// CPU.
#ifdef KCC_TEST_GENERAL_PATH
[[gnu::noinline]] inline void choosePath() { kcc::sync_warp(); }
#else
inline void choosePath() {}
#endif

inline unsigned volumeOf(kcc::dim3 Shape) { return Shape.x * Shape.y * Shape.z; }

inline unsigned rankInBlock() {
  const kcc::dim3 At = kcc::thread_idx(), Size = kcc::block_dim();
  return (At.z * Size.y + At.y) * Size.x + At.x;
}

inline bool onGpu() { return kcc::current_device().is_gpu(); }

template <class Action> testing::AssertionResult throwsWith(const char *Part, Action Run) {
  try {
    Run();
  } catch (const kcc::error &Failure) {
    if (std::string(Failure.what()).find(Part) != std::string::npos)
      return testing::AssertionSuccess();
    return testing::AssertionFailure() << "the error is: " << Failure.what();
  }
  return testing::AssertionFailure() << "nothing was thrown";
}

#define EXPECT_ERROR(Part, ...) EXPECT_TRUE(throwsWith(Part, [&] { __VA_ARGS__; }))
