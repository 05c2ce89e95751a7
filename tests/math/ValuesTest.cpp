// The promises that native and uniform make beyond their error bounds.
#include "tests/math/Map.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <limits>

namespace kcc::detail::test {
namespace {

template <class T> using Pair = std::array<T, 2>;
template <class T> using Limits = std::numeric_limits<T>;

template <class T> class Values : public testing::Test {};
using RealTypes = testing::Types<float, double>;
TYPED_TEST_SUITE(Values, RealTypes);

TYPED_TEST(Values, WholePowersAreExact) {
  using T = TypeParam;
  std::vector<Pair<T>> Inputs;
  std::vector<T> Expected;
  for (int Base = -100; Base <= 100; ++Base) {
    long double Power = 1;
    for (int Exponent = 0; Exponent < 64 && std::fabs(Power) <= 2 / Limits<T>::epsilon();
         ++Exponent) {
      Inputs.push_back({static_cast<T>(Base), static_cast<T>(Exponent)});
      Expected.push_back(static_cast<T>(Power));
      Power *= Base;
    }
  }
  EXPECT_EQ(mapOnDevice(Inputs, [](Pair<T> A) { return std::pow(A[0], A[1]); }), Expected);
}

// The optimiser rewrites a power whose base it knows.
TYPED_TEST(Values, PowersOfAConstantAreExact) {
  using T = TypeParam;
  std::vector<T> Exponents;
  std::vector<Pair<T>> Expected;
  for (long Ten = 1, Two = 1; static_cast<T>(Ten) <= 2 / Limits<T>::epsilon();
       Ten *= 10, Two *= 2) {
    Exponents.push_back(static_cast<T>(Exponents.size()));
    Expected.push_back({static_cast<T>(Ten), static_cast<T>(Two)});
  }
  const auto Powers = [](T N) { return Pair<T>{std::pow(T{10}, N), std::pow(T{2}, N)}; };
  EXPECT_EQ(mapOnDevice(Exponents, Powers), Expected);
}

TYPED_TEST(Values, FactorialsAreExact) {
  using T = TypeParam;
  std::vector<T> Inputs{1};
  std::vector<T> Expected{1};
  while (Inputs.size() < (sizeof(T) == 4 ? 14 : 23)) {
    Expected.push_back(Expected.back() * Inputs.back());
    Inputs.push_back(Inputs.back() + 1);
  }
  EXPECT_EQ(mapOnDevice(Inputs, [](T X) { return std::tgamma(X); }), Expected);
}

TYPED_TEST(Values, MinAndFminKeepTheirRulesForNaN) {
  using T = TypeParam;
  const auto All = [](Pair<T> A) {
    return std::array{std::min(A[0], A[1]), std::max(A[0], A[1]), std::fmin(A[0], A[1]),
                      std::fmax(A[0], A[1])};
  };
  const std::array NanFirst = onDevice(Pair<T>{Limits<T>::quiet_NaN(), 1}, All);
  EXPECT_TRUE(std::isnan(NanFirst[0]) && std::isnan(NanFirst[1]));
  EXPECT_EQ(NanFirst[2], 1);
  EXPECT_EQ(NanFirst[3], 1);
  EXPECT_EQ(onDevice(Pair<T>{1, Limits<T>::quiet_NaN()}, All), (std::array<T, 4>{1, 1, 1, 1}));
}

TYPED_TEST(Values, DivisionIsCorrectlyRoundedAndKeepsSubnormals) {
  using T = TypeParam;
  std::vector<Pair<T>> Inputs{{Limits<T>::min(), 3}, {1, Limits<T>::max()}};
  for (int N = 1; N < 500; ++N)
    Inputs.push_back({static_cast<T>(N * N + 1), static_cast<T>(2 * N + 1)});
  const auto Divide = [](Pair<T> A) { return A[0] / A[1]; };
  std::vector<T> Expected(Inputs.size());
  std::ranges::transform(Inputs, Expected.begin(), Divide);
  EXPECT_EQ(mapOnDevice(Inputs, Divide), Expected);
}

TYPED_TEST(Values, ComplexDivisionDoesNotOverflowNeedlessly) {
  using C = std::complex<TypeParam>;
  for (TypeParam Unit : {std::ldexp(TypeParam{1}, Limits<TypeParam>::max_exponent - 4),
                         TypeParam{1}, Limits<TypeParam>::denorm_min()})
    EXPECT_EQ(
        onDevice(Pair<C>{Unit * C(-5, 10), Unit * C(3, 4)}, [](Pair<C> A) { return A[0] / A[1]; }),
        C(1, 2));
}

TYPED_TEST(Values, ConvertsToAndFrom128Bits) {
  using T = TypeParam;
  using Signed = __int128;
  using Unsigned = unsigned __int128;
  // The last two lie on and just above the midpoint of two neighbours.
  const Unsigned Midpoint = (Unsigned{1} << 100) + (Unsigned{1} << (100 - Limits<T>::digits));
  const std::vector<Unsigned> Inputs{0, 7, ~0UL, Unsigned{3} << 125, Midpoint, Midpoint + 1};
  const auto ToReal = [](Unsigned N) {
    return std::array{static_cast<T>(N), static_cast<T>(-static_cast<Signed>(N)),
                      static_cast<T>(N + (Unsigned{1} << 126))};
  };
  const auto Converted = mapOnDevice(Inputs, ToReal);
  for (std::size_t I = 0; I < Inputs.size(); ++I)
    EXPECT_EQ(Converted[I], ToReal(Inputs[I])) << I;

  const auto ToInteger = [](T X) {
    return std::array{static_cast<Unsigned>(2 * X), static_cast<Unsigned>(static_cast<Signed>(-X))};
  };
  for (T X : {0.F, 2.75F, 1.8e19F, 3.3e25F, 1.5e38F})
    EXPECT_TRUE(onDevice(X, ToInteger) == ToInteger(X)) << X;
}

TEST(MathFunctions, LgammaLeavesSigngamAlone) {
  signgam = 7;
  EXPECT_NEAR(onDevice(-0.5, [](double X) { return std::lgamma(X); }), 1.2655121234846454, 1e-15);
  EXPECT_EQ(signgam, 7);
}

float cbrt(float X) { return X + 1; }

TEST(MathFunctions, AUsersOwnFunctionIsCalled) {
  EXPECT_EQ(onDevice(8.F, [](float X) { return cbrt(X); }), 9);
}

TEST(MathFunctions, TheSpecialFunctionsMatchTheHost) {
  const auto All = [](auto X) {
    return std::array{std::assoc_laguerre(3, 2, X),
                      std::assoc_legendre(3, 2, X),
                      std::beta(X, 2.5),
                      std::comp_ellint_1(X),
                      std::comp_ellint_2(X),
                      std::comp_ellint_3(X, 0.25),
                      std::cyl_bessel_i(1.5, X),
                      std::cyl_bessel_j(1.5, 30 * X),
                      std::cyl_bessel_k(1.5, X),
                      std::cyl_neumann(1.5, X),
                      std::ellint_1(X, 1.0),
                      std::ellint_2(X, 1.0),
                      std::ellint_3(X, 0.25, 1.0),
                      std::expint(X),
                      std::hermite(5, X),
                      std::laguerre(5, X),
                      std::legendre(5, X),
                      std::riemann_zeta(X + 1),
                      std::sph_bessel(2, X),
                      std::sph_legendre(3, 1, X),
                      std::sph_neumann(2, X),
                      std::lerp(2.0, 3.0, X),
                      std::hypot(X, 2.0, 3.0)};
  };
  const std::vector Inputs{0.125, 0.5, 0.875};
  const auto Actual = mapOnDevice(Inputs, All);
  for (std::size_t I = 0; I < Inputs.size(); ++I) {
    const std::array Expected = All(Inputs[I]);
    for (std::size_t K = 0; K < Expected.size(); ++K)
      EXPECT_NEAR(Actual[I][K] / Expected[K], 1, 1e-12) << "function " << K << " of " << Inputs[I];
  }
}

} // namespace
} // namespace kcc::detail::test
