// Each check runs on the host and in a kernel. The host compiler builds this file too.
#include "tests/types/SmallFloatReference.h"

#include <kcc/kcc.hpp>

#include <gtest/gtest.h>

#include <array>
#include <random>

using kcc::bfloat16;
using kcc::half;

static_assert(sizeof(half) == 2 && alignof(half) == 2 && std::is_trivial_v<half>);
static_assert(sizeof(bfloat16) == 2 && alignof(bfloat16) == 2 && std::is_trivial_v<bfloat16>);
static_assert(std::is_same_v<decltype(half() * half()), half>);
static_assert(std::is_same_v<decltype(half() * 2), float>);
static_assert(std::is_same_v<decltype(2.0 * half()), double>);
static_assert(std::is_same_v<decltype(half() * bfloat16()), float>);
static_assert(std::is_same_v<decltype(std::sqrt(half())), float>);
static_assert(!std::is_convertible_v<half, bfloat16>);
static_assert(half(2048) + half(1) == 2048 && bfloat16(256) + bfloat16(3) == 260);
static_assert(bfloat16(half(259)) == 260 && half{} == 0);

namespace {

template <class In, class Out, class F>
[[kernel]] void transform(std::span<const In> From, std::span<Out> To, F Function) {
  for (auto I : kcc::grid(To.size()))
    To[I] = Function(From[I]);
}

/// Calls Check(input, result) with the host's result and with the kernel's.
template <class In, class F, class C>
void expectAll(const std::vector<In> &Inputs, F Function, C Check) {
  using Out = decltype(Function(Inputs[0]));
  std::vector<Out> Results(Inputs.size());
  transform<In, Out>(Inputs, Results, Function);
  for (size_t I = 0; I < Inputs.size(); ++I) {
    ASSERT_TRUE(Check(Inputs[I], Function(Inputs[I]))) << "on the host, input " << I;
    ASSERT_TRUE(Check(Inputs[I], Results[I])) << "in a kernel, input " << I;
  }
}

/// Every value and every tie of T that From can hold, with its neighbours in From.
template <class T, class From> std::vector<From> hardCases() {
  using Limits = std::numeric_limits<From>;
  std::vector<From> Cases{Limits::max(), Limits::lowest(), Limits::min(), Limits::infinity(),
                          Limits::quiet_NaN()};
  const auto &Table = Reference<T>::magnitudes();
  for (size_t I = 1; I < Table.size() && Table[I] < Limits::max(); ++I) {
    const auto Tie = static_cast<From>((Table[I - 1] + Table[I]) / 2);
    std::array<From, 4> Near{static_cast<From>(Table[I - 1]), Tie};
    if constexpr (std::is_integral_v<From>)
      Near[2] = Tie + 1, Near[3] = Tie - 1;
    else
      Near[2] = std::nextafter(Tie, Limits::max()), Near[3] = std::nextafter(Tie, From{0});
    for (const From Value : Near)
      Cases.push_back(std::is_signed_v<From> && I % 3 == 0 ? -Value : Value);
  }
  if constexpr (std::is_same_v<From, float>) // NaNs whose payload is all dropped, or would carry.
    for (const uint32_t Bits : {0x7f800001U, 0x7fffffffU, 0xffffffffU})
      Cases.push_back(std::bit_cast<float>(Bits));
  return Cases;
}

template <class T, class From> void expectOneRounding() {
  expectAll(
      hardCases<T, From>(), [](From X) { return T(X); },
      [](From X, T Got) { return Reference<T>::same(Got, Reference<T>::nearest(X)); });
}

template <class T> struct Operands {
  T A, B;
};

/// Every pattern, with a partner that is special, close to it, or anything.
template <class T> std::vector<Operands<T>> operandPairs() {
  using Limits = std::numeric_limits<T>;
  const T Special[] = {
      T(0), -T(0), T(1), T(3), Limits::max(), Limits::denorm_min(), -Limits::infinity()};
  std::mt19937 Random(5); // NOLINT(bugprone-random-generator-seed): the test must repeat.
  std::vector<Operands<T>> Pairs;
  for (const T A : Reference<T>::everyPattern()) {
    const auto Close = static_cast<uint16_t>(std::bit_cast<uint16_t>(A) ^ (Random() & 0x8fff));
    Pairs.push_back({A, Special[Random() % std::size(Special)]});
    Pairs.push_back({A, std::bit_cast<T>(Close)});
    Pairs.push_back({A, std::bit_cast<T>(static_cast<uint16_t>(Random()))});
  }
  return Pairs;
}

template <class T> struct SmallFloat : testing::Test {};
using Formats = testing::Types<half, bfloat16>;
TYPED_TEST_SUITE(SmallFloat, Formats);

TYPED_TEST(SmallFloat, WidensEveryPatternExactly) {
  using T = TypeParam;
  expectAll(
      Reference<T>::everyPattern(), [](T X) -> float { return X; },
      [](T X, float Got) {
        const long double Wanted = Reference<T>::valueOf(X);
        return std::isnan(Wanted) ? std::isnan(Got)
                                  : Got == Wanted && std::signbit(Got) == std::signbit(Wanted);
      });
}

TYPED_TEST(SmallFloat, RoundsOnceFromFloatingPoint) {
  expectOneRounding<TypeParam, float>();
  expectOneRounding<TypeParam, double>();
  for (const long double X : hardCases<TypeParam, long double>())
    ASSERT_TRUE(Reference<TypeParam>::same(X, Reference<TypeParam>::nearest(X))) << X;
}

TYPED_TEST(SmallFloat, RoundsOnceFromIntegers) {
  expectOneRounding<TypeParam, int16_t>();
  expectOneRounding<TypeParam, int32_t>();
  expectOneRounding<TypeParam, int64_t>();
  expectOneRounding<TypeParam, uint64_t>();
}

TYPED_TEST(SmallFloat, RoundsEachOperation) {
  using T = TypeParam;
  using R = Reference<T>;
  expectAll(
      operandPairs<T>(),
      [](Operands<T> X) {
        return std::array{X.A + X.B, X.A - X.B, X.A * X.B, X.A / X.B, -X.A, X.A * X.B + X.A};
      },
      [](Operands<T> X, std::array<T, 6> Got) {
        const long double A = R::valueOf(X.A), B = R::valueOf(X.B);
        const std::array Exact{A + B, A - B, A * B, A / B, -A, R::valueOf(R::nearest(A * B)) + A};
        return std::ranges::equal(Got, Exact, R::same, {}, R::nearest);
      });
}

TYPED_TEST(SmallFloat, ComparesByValue) {
  using T = TypeParam;
  const auto Compare = [](auto A, auto B) {
    return std::array{A == B, A != B, (A < B), A <= B, (A > B), A >= B};
  };
  expectAll(
      operandPairs<T>(), [=](Operands<T> X) { return Compare(X.A, X.B); },
      [=](Operands<T> X, std::array<bool, 6> Got) {
        return Got == Compare(Reference<T>::valueOf(X.A), Reference<T>::valueOf(X.B));
      });
}

TYPED_TEST(SmallFloat, HasTheLimitsOfItsFormat) {
  using Limits = std::numeric_limits<TypeParam>;
  const auto &Table = Reference<TypeParam>::magnitudes();
  EXPECT_EQ(Limits::max(), Table[Table.size() - 2]);
  EXPECT_EQ(Limits::lowest(), -Table[Table.size() - 2]);
  EXPECT_EQ(Limits::denorm_min(), Table[1]);
  EXPECT_EQ(Limits::min(), std::ldexp(1.0F, Limits::min_exponent - 1));
  EXPECT_EQ(Limits::min() * Limits::epsilon(), Table[1]);
  EXPECT_EQ(1 + Limits::epsilon(), *std::ranges::upper_bound(Table, 1));
  EXPECT_EQ(std::ldexp(1.0L, Limits::max_exponent), Table.back());
  EXPECT_EQ(Limits::round_error(), 0.5F);
  EXPECT_TRUE(std::isinf(Limits::infinity()));
  EXPECT_TRUE(std::isnan(Limits::quiet_NaN()) && std::isnan(Limits::signaling_NaN()));
  const std::array Decimal{Limits::digits10, Limits::max_digits10, Limits::min_exponent10,
                           Limits::max_exponent10};
  EXPECT_EQ(Decimal, (Limits::digits == 11 ? std::array{3, 5, -4, 4} : std::array{2, 4, -37, 38}));
}

template <class T> [[kernel]] void updateInPlace(std::span<T> Flat, kcc::view<T, 2> Table, T Step) {
  for (auto I : kcc::grid(Flat.size())) {
    Flat[I] += Step;
    Flat[I] *= 2;
    ++Flat[I];
    Table(I, 0) -= 0.5;
    Table[I][1] /= Step;
    Table(I, 1)--;
  }
}

TYPED_TEST(SmallFloat, AssignsThroughSpansAndViews) {
  using T = TypeParam;
  std::vector<T> Flat{1, 2}, Table{1, 2, 8, 12};
  updateInPlace<T>(Flat, kcc::view<T, 2>(Table, {2, 2}).transpose(), 4);
  EXPECT_EQ(Flat, (std::vector<T>{11, 13}));
  EXPECT_EQ(Table, (std::vector<T>{0.5, 1.5, 1, 2}));
}

[[kernel]] void count(std::span<half> Totals, std::span<half> Seen) {
  for (auto I : kcc::grid(Seen.size()))
    Seen[I] = kcc::atomic_add(Totals[I % 2], 1.0F);
}

TEST(Half, AddsAtomically) {
  std::vector<half> Totals{0, 1000, 7}, Seen(2000);
  count(Totals, Seen);
  EXPECT_EQ(Totals, (std::vector<half>{1000, 2000, 7}));
  std::sort(Seen.begin(), Seen.end());
  for (size_t I = 0; I < Seen.size(); ++I)
    ASSERT_EQ(Seen[I], half(I));
}

} // namespace
