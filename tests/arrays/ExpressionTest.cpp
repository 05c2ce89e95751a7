#include "tests/arrays/Arrays.h"

#include <iomanip>
#include <random>

using kcc::array;
using Floats = std::vector<float>;
using Ints = std::vector<int>;

static_assert(!std::is_copy_constructible_v<array<float, 1>>);
static_assert(!std::is_copy_assignable_v<array<float, 1>>);
static_assert(std::is_nothrow_move_constructible_v<array<float, 1>>);
static_assert(!std::is_convertible_v<const array<float, 1> &, std::span<float>>);
static_assert(!std::is_convertible_v<const array<float, 1> &, kcc::view<float, 1>>);

namespace {

TEST(Array, StartsZeroedAndMoves) {
  array<int, 2> A({size_t{2}, 3});
  EXPECT_EQ(A.to_vector(), Ints(6));
  const array<int, 2> B = std::move(A);
  EXPECT_EQ(B.extent(1), 3U);
  EXPECT_EQ(A.size(), 0U); // NOLINT(bugprone-use-after-move): that state is under test.
  EXPECT_ERROR("no axis 2", B.extent(2));
}

TEST(Array, RefusesBadSizes) {
  constexpr size_t Huge = size_t{1} << 40;
  EXPECT_ERROR("negative extent -1", array<int, 2>({2, -1}));
  EXPECT_ERROR("overflows", array<int, 2>({Huge, Huge}));
  EXPECT_ERROR("overflows", array<int, 3>({0, Huge, Huge}));
  EXPECT_ERROR("out of memory", array<double, 1>({size_t{1} << 62}));
  EXPECT_ERROR("sizes must be equal", array<int, 1>({3}, Ints{1, 2}));
  const int One = 1;
  const kcc::view<const int, 2> Tall(&One, {Huge, 1}, {0, 0});
  EXPECT_ERROR("overflows", kcc::eval(Tall + Tall.transpose()));
}

[[kernel]] void addFirstRow(std::span<int> Flat, kcc::view<const int, 2> Table) {
  for (auto I : kcc::grid(Flat.size()))
    Flat[I] += Table(0, I);
}

TEST(Array, PassesToKernelsWithoutCopies) {
  auto Flat = counting<int>({3});
  const auto Table = counting<int>({3, 3});
  const uint64_t Before = kcc::stats().bytes_to_device;
  addFirstRow(Flat, Table);
  addFirstRow(Flat, Table.transpose());
  EXPECT_EQ(kcc::stats().bytes_to_device, Before);
  EXPECT_EQ(Flat.to_vector(), (Ints{0, 5, 10}));
}

TEST(Expression, IsLazyAndRunsAsOneKernel) {
  const auto A = counting<float>({2, 3});
  const auto Row = listed<float>({10, 20, 30});
  array<float, 2> Out({2, 3});
  const auto Build = [&] { return where(A > 2, sqrt(A * A), -A) * 2.0 + Row; };
  EXPECT_EQ(launchesOf(Build), 0U);
  EXPECT_EQ(launchesOf([&] { Out = Build(); }), 1U);
  EXPECT_EQ(Out.to_vector(), (Floats{10, 18, 26, 16, 28, 40}));
}

TEST(Expression, KeepsItsArraysAlive) {
  const auto Make = [] {
    const auto Local = counting<int>({2, 2});
    return Local + counting<int>({2, 2}).transpose().slice(0, 1, 2);
  };
  const auto Later = Make();
  const array<int, 2> WouldReuseTheMemory({2, 2}), AndSoWouldThis({2, 2});
  const array<int, 2> Result = Later;
  EXPECT_EQ(Result.to_vector(), (Ints{1, 4, 3, 6}));
}

TEST(Expression, ShowsShapesThatDoNotBroadcast) {
  auto A = counting<int>({2, 3});
  const auto B = counting<int>({3, 2});
  auto Row = counting<int>({1, 3});
  EXPECT_ERROR("shapes (2, 3) and (3, 2) do not broadcast", A += B);
  EXPECT_ERROR("shapes (2, 3) and (2,) do not broadcast", A * counting<int>({2}));
  EXPECT_ERROR("(3, 2) does not broadcast to the destination's (2, 3)", A = B + B);
  EXPECT_ERROR("(2, 3) does not broadcast to the destination's (1, 3)", Row += A);
  EXPECT_EQ(A.to_vector(), (Ints{0, 1, 2, 3, 4, 5}));
  EXPECT_EQ(Row.to_vector(), (Ints{0, 1, 2}));
}

TEST(Expression, TakesEmptyArrays) {
  array<int, 2> Empty({0, 3});
  EXPECT_EQ(launchesOf([&] { Empty += counting<int>({1, 3}); }), 0U);
  EXPECT_EQ(kcc::eval(Empty + Empty).extent(1), 3U);
  EXPECT_TRUE(valuesOf(counting<int>({2, 3}).slice(1, 2, 2)).empty());
}

TEST(Expression, RefusesAScalarThatDoesNotFit) {
  auto Bytes = listed<uint8_t>({1, 255});
  EXPECT_ERROR("out of range", Bytes + 256);
  EXPECT_ERROR("out of range", Bytes = -1);
  EXPECT_EQ(valuesOf(Bytes > -1 && Bytes < 256), (std::vector{true, true}));
}

TEST(Expression, RaisesIntegersExactly) {
  const auto Bases = listed<int64_t>({3, -3, 0, 2});
  EXPECT_EQ(valuesOf(pow(Bases, listed<int64_t>({39, 39, 0, 64}))),
            (std::vector<int64_t>{4052555153018976267, -4052555153018976267, 1, 0}));
  EXPECT_ERROR("negative power", kcc::eval(pow(Bases, Bases)));
}

TEST(Expression, RoundsBfloat16AtEveryStep) {
  const auto A = listed<kcc::bfloat16>({256, 1});
  const array<kcc::bfloat16, 1> Result = kcc::eval((A + 3) * 3.0);
  EXPECT_EQ(Result.to_vector(), (std::vector<kcc::bfloat16>{780, 12}));
  static_assert(std::is_same_v<decltype(A + kcc::view<kcc::half, 1>())::value_type, float>);
  static_assert(std::is_same_v<decltype(A + kcc::view<int8_t, 1>())::value_type, kcc::bfloat16>);
}

TEST(Expression, MapsAnyFunctionAndElementType) {
  using Pair = kcc::vec<float, 2>;
  const Ints Table{5, 7};
  const auto Look = [Table = std::span(Table)](int I, float Scale) {
    return Pair(Table[static_cast<size_t>(I)], I) * Scale;
  };
  EXPECT_EQ(valuesOf(kcc::map(Look, counting<int>({2}), 2.0F)),
            (std::vector<Pair>{{10, 0}, {14, 2}}));
}

TEST(Assignment, HasEveryCompoundForm) {
  auto A = listed<int>({5, -5});
  ((((A += 2) -= 1) *= 7) %= 11) <<= 3; // 42 and -28, then 9 and 5.
  EXPECT_EQ(A.to_vector(), (Ints{72, 40}));
  (((A >>= 1) |= 1) &= 29) ^= 3;
  EXPECT_EQ(A.to_vector(), (Ints{6, 22}));
  auto F = counting<float>({3});
  F.slice(0, 1, 3) /= 4;
  EXPECT_EQ(F.to_vector(), (Floats{0, 0.25, 0.5}));
}

TEST(Assignment, FillsBroadcastsAndConverts) {
  array<float, 2> A({2, 2});
  A = 1;
  kcc::assign(A.slice(1, 1, 2), 2.5);
  EXPECT_EQ(A.to_vector(), (Floats{1, 2.5, 1, 2.5}));
  A = counting<int>({1, 1, 2});
  EXPECT_EQ(A.to_vector(), (Floats{0, 1, 0, 1}));
}

TEST(Assignment, WorksOnViewsOfHostMemory) {
  Ints Host{1, 2, 3, 4, 5, 6};
  const kcc::view<int, 2> Table(Host, {2, 3});
  Table.slice(1, 0, 3, 2) += Table.slice(1, 2, -1, -2);
  EXPECT_EQ(Host, (Ints{4, 2, 4, 10, 5, 10}));
  EXPECT_ERROR("overlap one another", kcc::view<int, 2>(Host.data(), {2, 3}, {1, 1}) += Table);
}

TEST(Assignment, InPlaceNeedsNoTemporary) {
  auto A = counting<int>({3, 3});
  EXPECT_EQ(launchesOf([&] { A += A; }), 1U);
  EXPECT_EQ(launchesOf([&] { A.transpose() += A.transpose(); }), 1U);
  EXPECT_EQ(launchesOf([&] { A += A.transpose(); }), 2U);
  EXPECT_EQ(A.to_vector(), (Ints{0, 16, 32, 16, 32, 48, 32, 48, 64}));
}

/// Any window of the given shape on a cube: steps of either sign, transposed or not.
template <class T>
kcc::view<T, 4> randomWindow(kcc::view<T, 4> Cube, std::array<int, 4> Shape, std::mt19937 Random) {
  const auto Below = [&](int Limit) {
    return static_cast<int>(Random() % static_cast<unsigned>(Limit));
  };
  if (Below(3) == 0)
    Cube = Cube.transpose();
  for (size_t Axis = 0; Axis < 4; ++Axis) {
    const int Side = static_cast<int>(Cube.extent(Axis)), Count = Shape[Axis];
    const int Step = Count * 2 <= Side + 1 ? 1 + Below(2) : 1, Span = (Count - 1) * Step;
    const int Low = Below(Side - Span);
    Cube = Below(4) == 0 ? Cube.slice(Axis, Low + Span, Low - 1, -Step)
                         : Cube.slice(Axis, Low, Low + Span + 1, Step);
  }
  return Cube;
}

TEST(Assignment, OverlappingWindowsActAsIfReadFirst) {
  constexpr int Side = 4;
  std::mt19937 Random(3); // NOLINT(bugprone-random-generator-seed): the test must repeat.
  for (int Round = 0; Round < 300; ++Round) {
    auto Device = counting<int>({Side, Side, Side, Side});
    Ints Before = Device.to_vector(), After = Before;
    std::array<int, 4> Shape, SourceShape;
    for (size_t Axis = 0; Axis < 4; ++Axis) {
      Shape[Axis] = Random() % 2 == 0 ? Side : 1 + static_cast<int>(Random() % Side);
      SourceShape[Axis] = Random() % 5 == 0 ? 1 : Shape[Axis];
    }
    const std::mt19937 First(Random()), Second(Random());
    randomWindow(Device.view(), Shape, First) += randomWindow(Device.view(), SourceShape, Second);

    const auto To = randomWindow(kcc::view<int, 4>(After, {Side, Side, Side, Side}), Shape, First);
    const auto From =
        randomWindow(kcc::view<int, 4>(Before, {Side, Side, Side, Side}), SourceShape, Second);
    for (const int I : kcc::range(Shape[0]))
      for (const int J : kcc::range(Shape[1]))
        for (const int K : kcc::range(Shape[2]))
          for (const int L : kcc::range(Shape[3]))
            To(I, J, K, L) += From(I % SourceShape[0], J % SourceShape[1], K % SourceShape[2],
                                   L % SourceShape[3]);
    ASSERT_EQ(Device.to_vector(), After) << "round " << Round;
  }
}

template <class... Items> std::string shown(const Items &...Parts) {
  std::ostringstream Text;
  (Text << ... << Parts);
  return Text.str();
}

TEST(Printing, NestsAndAligns) {
  EXPECT_EQ(shown(counting<int8_t>({2, 2, 3})),
            "[[[ 0,  1,  2],\n  [ 3,  4,  5]],\n\n [[ 6,  7,  8],\n  [ 9, 10, 11]]]");
  EXPECT_EQ(shown(counting<int>({2, 2}).transpose()), "[[0, 2],\n [1, 3]]");
  EXPECT_EQ(shown(std::fixed, std::setprecision(1), listed<kcc::half>({1, -2.5})), "[ 1.0, -2.5]");
  EXPECT_EQ(shown(listed<std::complex<float>>({{1, 2}})), "[(1,2)]");
  EXPECT_EQ(shown(array<bool, 1>({2})), "[false, false]");
  EXPECT_EQ(shown(array<int, 2>({0, 2})), "[]");
}

TEST(Printing, ShowsOnlyTheEdgesOfALargeArray) {
  EXPECT_EQ(shown(counting<int>({1001})), "[   0,    1,    2, ...,  998,  999, 1000]");
}

} // namespace
