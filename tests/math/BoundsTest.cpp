#include "tests/math/Bounds.h"

#include <gtest/gtest.h>
#include <kcc/kcc.hpp>

#ifndef KCC_TEST_PROFILE
#define KCC_TEST_PROFILE Native // As --math is by default.
#endif

namespace kcc::detail::test {
namespace {

class Bounds : public testing::TestWithParam<std::string> {};

TEST_P(Bounds, Hold) {
  checkBounds(*findMathFunction(GetParam()),
              {MathProfile::KCC_TEST_PROFILE, kcc::current_device().is_gpu()});
}

INSTANTIATE_TEST_SUITE_P(, Bounds, testing::ValuesIn(suppliedFunctions()),
                         [](const auto &Info) { return Info.param; });

} // namespace
} // namespace kcc::detail::test
