// Compiled with --literals=weak.
#include "tests/e2e/Expectations.h"

#include <array>

namespace {

using Results = std::array<double, 7>;

template <class T, class U> [[kernel]] void generic(T X, U Y, std::span<Results> Out) {
  auto Product = X * 0.1;
  T Scaled = X;
  Scaled *= 1.1;
  Out[0] = {Product,
            Product / 0.7,
            (X + Y) / (1.0 / 3),
            static_cast<double>(Scaled),
            static_cast<double>(sizeof(Product)),
            X / 0.3 / 0.7,
            static_cast<double>(Y <= 0.1)};
}

TEST(WeakLiterals, FollowEachInstantiation) {
  std::vector<Results> Out(1);
  generic(3.F, 0.1F, Out);
  EXPECT_EQ(Out[0],
            (Results{3.F * 0.1F, 3.F * 0.1F / 0.7F, (3.F + 0.1F) / static_cast<float>(1.0 / 3),
                     3.F * 1.1F, 4, 3.F / 0.3F / 0.7F, 1}));
  generic(3.0, 0.1, Out);
  EXPECT_EQ(Out[0], (Results{3.0 * 0.1, 3.0 * 0.1 / 0.7, (3.0 + 0.1) / (1.0 / 3), 3.0 * 1.1, 8,
                             3.0 / 0.3 / 0.7, 1}));
  generic(3.F, 0.1, Out);
  EXPECT_EQ(Out[0][2], (3.F + 0.1) / (1.0 / 3));
  generic(3, 1, Out);
  EXPECT_EQ(Out[0][0], 3 * 0.1);
}

#define TENTH 0.1

[[kernel]] void plain(float X, double D, int N, std::span<Results> Out) {
  const auto Power = std::pow(X, N);
  Out[0] = {static_cast<double>(sizeof Power),
            std::sqrt(X * TENTH) / 0.7,
            N > 5 ? X : 0.1,
            D * 0.1,
            X * 1e300,
            static_cast<double>(X) * 0.1,
            std::fmin(X, -0.1)};
}

TEST(WeakLiterals, CoverCallsMacrosAndConditionalsButNotRealDoubles) {
  std::vector<Results> Out(1);
  plain(4097, 3, 2, Out);
  EXPECT_EQ(Out[0], (Results{sizeof(float), std::sqrt(4097 * 0.1F) / 0.7F, 0.1F, 3 * 0.1,
                             4097 * 1e300, 4097 * 0.1, -0.1F}));
}

} // namespace
