// The functions of kcc/math.hpp.
#include "tests/arrays/Arrays.h"
#include "tests/types/SmallFloatReference.h"

using kcc::bfloat16;
using kcc::half;

template <class Wanted, class T> constexpr bool is(T Value, double Number) {
  return std::is_same_v<T, Wanted> && static_cast<double>(Value) == Number;
}
static_assert(is<int>(kcc::pow(2, 10), 1024) && is<float>(kcc::maximum(2.5F, 1), 2.5));
static_assert(is<int64_t>(kcc::minimum(size_t{1}, -1), -1) && is<int>(kcc::abs(-3), 3));
static_assert(is<float>(kcc::where(false, 1, 2.0F), 2) && is<int>(kcc::cast<int>(2.5), 2));
static_assert(std::is_same_v<decltype(kcc::sqrt(uint8_t())), double>);
static_assert(std::is_same_v<decltype(kcc::pow(half(), 2)), half>);

namespace {

namespace standard {
using namespace std;
// NOLINTNEXTLINE(misc-unused-using-decls): the included cases use them.
using ::exp10, ::j0, ::j1, ::jn, ::y0, ::y1, ::yn;
double powi(double X, int N) { return pow(X, N); }
} // namespace standard

using Complex = std::complex<double>;
constexpr int N[] = {2, 1};

/// Calls Visit(result) for each elemental intrinsic.
template <class T, class F> void forEachIntrinsic(T First, F Visit) {
  const T X[] = {First, First / 2, First / 4};
  const std::complex<T> Z(First, X[1]);
#define CASE(Name, ...) Visit(kcc::Name(__VA_ARGS__));
#include "IntrinsicCases.inc"
#undef CASE
}

std::vector<std::pair<const char *, Complex>> standardResults(double First) {
  const double X[] = {First, First / 2, First / 4};
  const Complex Z(First, X[1]);
  return {
#define CASE(Name, ...) {#Name, kcc::cast<Complex>(standard::Name(__VA_ARGS__))},
#include "IntrinsicCases.inc"
#undef CASE
  };
}

template <class T> [[kernel]] void callEach(T First, std::span<Complex> Results) {
  size_t Next = 0;
  forEachIntrinsic(First, [&](auto Value) { Results[Next++] = kcc::cast<Complex>(Value); });
}

template <class T> void expectStandardResults(double Tolerance) {
  for (const T First : {T(0.75), T(0.3125)}) {
    const auto Wanted = standardResults(First);
    std::vector<Complex> Results(Wanted.size());
    callEach(First, Results);
    for (size_t I = 0; I < Wanted.size(); ++I) {
      const auto [Name, Value] = Wanted[I];
      EXPECT_TRUE((kcc::isnan(Results[I]) && kcc::isnan(Value)) ||
                  std::abs(Results[I] - Value) <= Tolerance * std::abs(Value))
          << Name << ": " << Results[I] << " is not " << Value;
    }
  }
}

TEST(Function, EveryIntrinsicRunsInAKernel) {
  expectStandardResults<float>(2e-5);
  expectStandardResults<double>(1e-11);
}

namespace every_intrinsic_builds_an_expression {
[[maybe_unused]] const kcc::view<bfloat16, 1> X[3];
[[maybe_unused]] const kcc::view<int8_t, 2> N[2];
[[maybe_unused]] const kcc::view<std::complex<float>, 1> Z;
#define CASE(Name, ...)                                                                            \
  static_assert(kcc::detail::arrays::expression<decltype(kcc::Name(__VA_ARGS__))>);
#include "IntrinsicCases.inc"
#undef CASE
} // namespace every_intrinsic_builds_an_expression

TEST(Function, SigmoidNeitherOverflowsNorLosesTinyResults) {
  const auto Got = valuesOf(kcc::sigmoid(listed<float>({0, 1, -80, 1000, -INFINITY})));
  EXPECT_THAT(
      Got, testing::Pointwise(testing::FloatEq(), {0.5F, 0.7310586F, 1.8048513e-35F, 1.0F, 0.0F}));
}

TEST(Function, ComplexPowersOfWholeExponentsAreExact) {
  EXPECT_EQ(kcc::pow(Complex(1, 2), 2), Complex(-3, 4));
  EXPECT_EQ(kcc::pow(Complex(0, 2), -1), Complex(0, -0.5));
  EXPECT_EQ(kcc::pow(Complex(), 0), Complex(1));
}

TEST(Function, OrdersAndExponentsAreNotTruncated) {
  EXPECT_EQ(kcc::ldexp(1.0, int64_t{1} << 32), INFINITY);
  EXPECT_ERROR("order", kcc::hermite(-1, 0.5));
}

template <class T> void expectStepsOfItsOwnFormat() {
  using R = Reference<T>;
  using Limits = std::numeric_limits<T>;
  const auto &Table = R::magnitudes();
  for (size_t I = 1; I + 1 < Table.size(); ++I) {
    const T Below = Table[I - 1], Here = Table[I];
    ASSERT_TRUE(R::same(kcc::nextafter(Below, Limits::max()), Here));
    ASSERT_TRUE(R::same(kcc::nextafter(-Here, 1), -Below));
    ASSERT_TRUE(R::same(kcc::nexttoward(-Below, double{-Below} * 1.0000001 - 1e-300), -Here));
    ASSERT_EQ(kcc::isnormal(Here), Here >= Limits::min());
  }
}

TEST(Function, SmallFloatsStepInTheirOwnFormat) {
  expectStepsOfItsOwnFormat<half>();
  expectStepsOfItsOwnFormat<bfloat16>();
}

TEST(Function, SmallFmaRoundsOnce) {
  // 7 * 37 lies midway between 258 and 260, so the smallest term decides.
  EXPECT_EQ(kcc::fma(bfloat16(7), bfloat16(37), bfloat16(-1e-30)), 258);
  EXPECT_EQ(kcc::fma(bfloat16(7), bfloat16(37), bfloat16(0)), 260);
  EXPECT_EQ(kcc::fma(half(3), half(683), half(1e-7)), 2050);
}

} // namespace
