#include "tests/arrays/Arrays.h"

#include <random>

using kcc::array;
using Longs = std::vector<int64_t>;

namespace {

/// Either side of each size at which a reduction or a scan changes its form.
constexpr size_t Lengths[] = {1, 7, 8, 9, 63, 64, 65, 257, 2048, 2049, 4097, 16384, 16385, 270001};

std::vector<int> randomInts(size_t Count) {
  std::mt19937 Random(Count);
  std::vector<int> Values(Count);
  std::ranges::generate(Values, [&] { return static_cast<int>(Random()); });
  return Values;
}

TEST(Reduction, CoversEveryElementOnce) {
  for (const size_t Length : Lengths) {
    const std::vector<int> Values = randomInts(Length);
    const auto A = listed(Values);
    Longs Running(Length);
    std::inclusive_scan(Values.begin(), Values.end(), Running.begin(), std::plus(), int64_t());
    EXPECT_EQ(kcc::sum(A), Running.back()) << Length;
    EXPECT_EQ(kcc::sum(A, 0).to_vector(), Longs{Running.back()}) << Length;
    EXPECT_EQ(kcc::min(A), std::ranges::min(Values)) << Length;
    EXPECT_EQ(kcc::inclusive_scan(A).to_vector(), Running) << Length;
  }
}

void expectSumsOf(kcc::view<const int, 3> Device, kcc::view<const int, 3> Host) {
  const size_t Planes = Host.extent(0), Rows = Host.extent(1), Columns = Host.extent(2);
  SCOPED_TRACE(testing::Message() << Planes << " x " << Rows << " x " << Columns);
  Longs Along[] = {Longs(Rows * Columns), Longs(Planes * Columns), Longs(Planes * Rows)}, Running;
  for (const size_t I : kcc::range(Planes))
    for (const size_t J : kcc::range(Rows))
      for (const size_t K : kcc::range(Columns)) {
        Along[0][J * Columns + K] += Host(I, J, K);
        Along[1][I * Columns + K] += Host(I, J, K);
        Along[2][I * Rows + J] += Host(I, J, K);
        Running.push_back(Host(I, J, K) + (Running.empty() ? 0 : Running.back()));
      }
  for (const int Axis : {0, 1, 2})
    EXPECT_EQ(kcc::sum(Device, Axis).to_vector(), Along[Axis]) << "axis " << Axis;
  EXPECT_EQ(kcc::sum(Device), Running.back());
  EXPECT_EQ(kcc::inclusive_scan(Device).to_vector(), Running);
}

TEST(Reduction, FollowsAnyAxisAndStrides) {
  using Shape = std::array<size_t, 3>;
  for (const Shape Extents : {Shape{2, 3, 4}, Shape{1, 1, 1}, Shape{3, 70, 300}, Shape{5000, 1, 3},
                              Shape{2, 2, 16500}, Shape{66, 65, 2}, Shape{1, 130, 1}}) {
    const std::vector<int> Values = randomInts(Extents[0] * Extents[1] * Extents[2]);
    const array<int, 3> A(Extents, Values);
    const kcc::view<const int, 3> Host(Values, Extents);
    expectSumsOf(A, Host);
    expectSumsOf(A.transpose(), Host.transpose());
    expectSumsOf(A.slice(2, Extents[2] - 1, -1, -2), Host.slice(2, Extents[2] - 1, -1, -2));
  }
  const std::vector<int> Row = randomInts(100);
  const kcc::view<const int, 3> Repeated(Row.data(), {70, 100, 3}, {0, 1, 0});
  expectSumsOf(Repeated, Repeated);
}

TEST(Reduction, OfNothing) {
  const array<int, 3> Empty({2, 0, 3});
  EXPECT_EQ(kcc::sum(Empty), 0);
  EXPECT_EQ(kcc::sum(Empty, -2).to_vector(), Longs(6));
  EXPECT_EQ(kcc::sum(Empty, 0).extent(1), 3U);
  EXPECT_EQ(kcc::inclusive_scan(Empty).size(), 0U);
  EXPECT_ERROR("min of nothing: the shape (0,) is empty", kcc::min(array<int, 1>({0})));
  EXPECT_ERROR("no axis 3 in the shape (2, 0, 3)", kcc::sum(Empty, 3));
  EXPECT_ERROR("no axis -4", kcc::sum(Empty, -4));
}

TEST(Reduction, LetsANanWin) {
  for (const size_t Position : {0U, 100U, 2999U}) {
    std::vector<float> Values(3000, -INFINITY);
    EXPECT_EQ(kcc::max(listed(Values)), -INFINITY);
    Values[Position] = NAN;
    EXPECT_TRUE(std::isnan(kcc::max(listed(Values)))) << Position;
  }
}

TEST(Reduction, KeepsPairwiseAccuracy) {
  // A running float total of these is off by 1 per cent.
  constexpr size_t Count = 1 << 20;
  const auto Tenths = listed(std::vector(Count, 0.1F));
  const double Exact = Count * double{0.1F};
  EXPECT_NEAR(kcc::sum(Tenths), Exact, 3e-7 * Exact);
  const kcc::view<const float, 2> TwoColumns(Tenths, {Count / 2, 2});
  EXPECT_NEAR(kcc::sum(TwoColumns, 0).to_vector()[1], Exact / 2, 3e-7 * Exact / 2);
  EXPECT_NEAR(kcc::inclusive_scan(Tenths).to_vector().back(), Exact, 3e-6 * Exact);
}

TEST(Reduction, SumsHalvesInFloat) {
  const auto Ones = listed(std::vector<kcc::half>(6000, 1)); // A half total would stop at 2048.
  EXPECT_EQ(kcc::sum(Ones), kcc::half(6000));
}

TEST(Reduction, GivesTheSameBitsEveryTimeAndOnEveryDevice) {
  std::vector<float> Values;
  for (const int Bits : randomInts(100003))
    Values.push_back(static_cast<float>(Bits));
  const auto Results = [&] {
    const auto A = listed(Values);
    return std::pair(kcc::sum(A), kcc::inclusive_scan(A).to_vector());
  };
  const auto First = Results();
  const kcc::device Original = kcc::current_device();
  for (const kcc::device Each : kcc::devices()) {
    kcc::set_device(Each);
    EXPECT_EQ(Results(), First) << Each.name();
  }
  kcc::set_device(Original);
}

} // namespace
