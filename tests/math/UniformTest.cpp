// Compares this process's results with those of the optimised build on the baseline CPU variant.
#include "tests/math/Bounds.h"
#include "tests/math/Map.h"
#include "tests/math/RandomPrograms.h"
#include "tests/math/Samples.h"
#include "tests/support/Workspace.h"

#include <gtest/gtest.h>

#include <cstring>
#include <iostream>

namespace kcc::detail::test {
namespace {

constexpr int ProgramCount = 12;

/// One line of the digest. All NaNs count as the same.
template <class T> std::string digestLine(const std::string &Name, const std::vector<T> &Values) {
  std::uint64_t Hash = 0;
  for (T Value : Values) {
    Hash = nextSeed(Hash ^ (std::isnan(Value) ? 1234567 : std::bit_cast<BitsOf<T>>(Value)));
    Hash ^= Hash >> 32;
  }
  return Name + (sizeof(T) == 4 ? " float " : " double ") + std::to_string(Hash) + "\n";
}

template <class T, int... Program> std::string digest(std::integer_sequence<int, Program...>) {
  const Samples<T> All = makeSamples<T>(2);
  std::string Text;
  for (const std::string &Name : suppliedFunctions()) {
    std::vector<T> Values;
    for (Results<T> R : runCase(Name, All))
      Values.insert(Values.end(), {R.First, R.Second});
    if (findMathFunction(Name)->existsIn(MathProfile::Uniform))
      Text += digestLine(Name, Values);
  }
  const auto RunPrograms = [](Arguments<T> In) {
    return std::array{randomExpression<nextSeed(nextSeed(Program)), 3>(In)...};
  };
  const auto Outputs = mapOnDevice(All, RunPrograms);
  for (int P = 0; P < ProgramCount; ++P) {
    std::vector<T> Values;
    Values.reserve(Outputs.size());
    for (const auto &Output : Outputs)
      Values.push_back(Output[P]);
    EXPECT_GT(std::ranges::count_if(Values, [](T X) { return std::isnormal(X); }), 500) << P;
    Text += digestLine("program" + std::to_string(P), Values);
  }
  return Text;
}

std::string digest() {
  const auto Programs = std::make_integer_sequence<int, ProgramCount>();
  return digest<float>(Programs) + digest<double>(Programs);
}

// The next test runs this one in another process, and reads its output.
TEST(Uniform, DISABLED_PrintDigest) { std::cout << "<digest>" << digest() << "</digest>\n"; }

TEST(Uniform, GivesTheBitsOfTheBaselineCpu) {
  const auto Program =
      std::filesystem::canonical("/proc/self/exe").replace_filename("math_uniform");
  const kcc::test::CommandResult Baseline = kcc::test::Workspace().run(
      "KCC_DEVICE=cpu KCC_CPU_ARCH=x86-64 " + kcc::test::shellQuote(Program.string()) +
      " --gtest_also_run_disabled_tests --gtest_filter='*PrintDigest'");
  ASSERT_TRUE(Baseline.succeeded()) << Baseline;
  const std::size_t Start = Baseline.Out.find("<digest>") + std::strlen("<digest>");
  EXPECT_EQ(digest(), Baseline.Out.substr(Start, Baseline.Out.find("</digest>") - Start));
}

template <class Integer, class T> void expectSaturation() {
  using Limits = std::numeric_limits<Integer>;
  const T Infinity = std::numeric_limits<T>::infinity();
  const std::vector<T> Inputs{
      Infinity, -Infinity, 1e30F, -1e30F, std::numeric_limits<T>::quiet_NaN(), 100.75, -0.5};
  const std::vector<Integer> Expected{
      Limits::max(), Limits::min(), Limits::max(), Limits::min(), 0, 100, 0};
  EXPECT_EQ(mapOnDevice(Inputs, [](T X) { return static_cast<Integer>(X); }), Expected);
}

TEST(Uniform, CastsToIntegersSaturate) {
  expectSaturation<std::int8_t, float>();
  expectSaturation<std::uint16_t, double>();
  expectSaturation<int, float>();
  expectSaturation<unsigned, double>();
  expectSaturation<std::int64_t, double>();
  expectSaturation<std::uint64_t, float>();
}

TEST(Uniform, ACastOfAConstantSaturates) {
  const auto Cast = [](int) {
    const double Huge = 1e30;
    return std::array{static_cast<int>(Huge), static_cast<int>(-Huge)};
  };
  EXPECT_EQ(onDevice(0, Cast), (std::array{INT32_MAX, INT32_MIN}));
}

TEST(Uniform, NegativeZeroIsTheSmaller) {
  const auto Signs = [](std::array<double, 2> A) {
    return std::array{std::signbit(std::fmin(A[0], A[1])), std::signbit(std::fmax(A[0], A[1]))};
  };
  EXPECT_EQ(onDevice(std::array{0.0, -0.0}, Signs), (std::array{true, false}));
  EXPECT_EQ(onDevice(std::array{-0.0, 0.0}, Signs), (std::array{true, false}));
}

TEST(Uniform, FusesWithinAnExpressionOnly) {
  const auto Both = [](std::array<double, 3> A) {
    const double Product = A[0] * A[2];
    return std::array{A[0] * A[0] - A[1], Product - A[1]};
  };
  const double X = 1 + 0x1p-30;
  EXPECT_EQ(onDevice(std::array{X, 1 + 0x1p-29, X}, Both), (std::array{0x1p-60, 0.0}));
}

} // namespace
} // namespace kcc::detail::test
