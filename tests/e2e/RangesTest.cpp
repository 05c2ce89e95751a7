// range, grid, grid2 and grid3 against plain loops.
#include "tests/e2e/Expectations.h"

#include <algorithm>
#include <climits>
#include <random>
#include <ranges>

namespace {

static_assert(std::is_same_v<decltype(*kcc::range(3U).begin()), unsigned>);
static_assert(std::is_same_v<decltype(*kcc::range(1, 3L).begin()), long>);
static_assert(std::is_same_v<decltype(*kcc::grid(0, size_t{3}).begin()), std::int64_t>);
static_assert(std::ranges::random_access_range<decltype(kcc::range(3))>);
static_assert(kcc::range(10, 0, -3)[3] == 1 && kcc::range(10, 0, -3).size() == 4);

template <class T> std::vector<T> expectedValues(T Start, T Stop, T Step) {
  std::vector<T> Values;
  // NOLINTNEXTLINE(bugprone-signed-char-misuse): it is a number here.
  for (__int128 V = Start; Step > 0 ? V < Stop : V > Stop; V += Step)
    Values.push_back(static_cast<T>(V));
  return Values;
}

template <class T>
[[kernel]] void listSerially(T Start, T Stop, T Step, std::span<T> Out, std::span<unsigned> Count) {
  for (const T Value : kcc::range(Start, Stop, Step))
    Out[Count[0]++] = Value;
}

/// A stored range is not rewritten, so its iterators do the dealing.
template <bool Stored, class T>
[[kernel]] void listInParallel(T Start, T Stop, T Step, std::span<T> Out,
                               std::span<unsigned> Count) {
  if constexpr (Stored) {
    const auto Values = kcc::grid(Start, Stop, Step);
    for (const T Value : Values)
      Out[kcc::atomic_add(Count[0], 1)] = Value;
  } else {
    for (const T Value : kcc::grid(Start, Stop, Step))
      Out[kcc::atomic_add(Count[0], 1)] = Value;
  }
}

template <class T>
void checkRange(T Start, T Stop, T Step, kcc::config Shape = {.grid = 2, .block = 3}) {
  SCOPED_TRACE(testing::Message() << +Start << ", " << +Stop << ", " << +Step);
  std::vector<T> Wanted = expectedValues(Start, Stop, Step);
  const auto Listed = [&](auto Call, bool Sort) {
    std::vector<T> Out(Wanted.size() + 8);
    std::vector<unsigned> Count(1);
    Call(std::span(Out), std::span(Count));
    Out.resize(Count[0]);
    if (Sort)
      std::ranges::sort(Out);
    return Out;
  };
  const auto OnHost = kcc::range(Start, Stop, Step);
  EXPECT_EQ(std::vector<T>(OnHost.begin(), OnHost.end()), Wanted);
  EXPECT_EQ(Listed([&](auto... To) { listSerially(Start, Stop, Step, To...); }, false), Wanted);
  std::ranges::sort(Wanted);
  EXPECT_EQ(Listed([&](auto... To) { listInParallel<false>(Start, Stop, Step, To...); }, true),
            Wanted);
  EXPECT_EQ(Listed(
                [&](auto... To) {
                  kcc::launch(Shape, listInParallel<false, T>, Start, Stop, Step, To...);
                },
                true),
            Wanted);
  EXPECT_EQ(Listed(
                [&](auto... To) {
                  kcc::launch(Shape, listInParallel<true, T>, Start, Stop, Step, To...);
                },
                true),
            Wanted);
}

kcc::config randomShape(std::mt19937 &Random) {
  const auto Pick = [&](unsigned Most) { return 1 + Random() % Most; };
  return {.grid = {Pick(3), Pick(2), Pick(2)}, .block = {Pick(9), Pick(3), Pick(2)}};
}

TEST(Ranges, MatchPlainLoopsForRandomBoundsAndShapes) {
  std::mt19937 Random(1); // NOLINT(bugprone-random-generator-seed): the test must repeat.
  std::uniform_int_distribution<int> Bound(-1500, 1500), Stride(1, 7);
  for (int Round = 0; Round < 60; ++Round) {
    const int Start = Bound(Random), Stop = Bound(Random), Step = Stride(Random);
    checkRange(Start, Stop, Round % 2 != 0 ? Step : -Step, randomShape(Random));
  }
}

TEST(Ranges, DoNotOverflowAtTheLimitsOfTheirType) {
  checkRange(INT_MAX - 5, INT_MAX, 2);
  checkRange(INT_MAX - 5, INT_MAX, 1);
  checkRange(INT_MIN, INT_MAX, INT_MAX);
  checkRange(INT_MAX, INT_MIN, INT_MIN);
  checkRange(INT_MIN + 5, INT_MIN, -3);
  checkRange(5, 5, 1);
  checkRange<signed char>(-128, 127, 1);
  checkRange<signed char>(127, -128, -100);
  checkRange<std::uint64_t>(UINT64_MAX - 9, UINT64_MAX, 4);
  checkRange<std::uint64_t>(1, UINT64_MAX, UINT64_MAX / 3);
  checkRange<std::int64_t>(INT64_MIN, INT64_MAX, INT64_MAX / 2);
  checkRange<std::int64_t>((1L << 32) - 3, (1L << 32) + 3, 1);
}

TEST(Ranges, RefuseAStepOfZero) {
  std::vector<int> Out(1);
  std::vector<unsigned> Count(1);
  EXPECT_ERROR("step", kcc::range(0, 5, 0));
  EXPECT_ERROR("step", listSerially<int>(0, 5, 0, Out, Count));
  EXPECT_ERROR("step", listInParallel<false, int>(0, 5, 0, Out, Count));
}

[[kernel]] void visit2(int Rows, size_t Columns, std::span<int> Visits) {
  for (auto [I, J] : kcc::grid2(Rows, Columns))
    Visits[I * Columns + J] += 1;
}

[[kernel]] void visit3(int N0, int N1, int N2, std::span<int> Visits) {
  for (const auto &[I, J, K] : kcc::grid3(N0, N1, N2))
    Visits[(I * N1 + J) * N2 + K] += 1;
}

TEST(Grids, VisitEachIndexOnceInEveryShape) {
  std::mt19937 Random(2); // NOLINT(bugprone-random-generator-seed): the test must repeat.
  std::uniform_int_distribution<int> Extent(0, 24);
  for (int Round = 0; Round < 60; ++Round) {
    const int N0 = Extent(Random), N1 = Extent(Random), N2 = Extent(Random);
    std::vector<int> Visits(N0 * N1 * N2);
    visit3(N0, N1, N2, Visits);
    visit2(N0, N1 * N2, Visits);
    kcc::launch(randomShape(Random), visit3, N0, N1, N2, Visits);
    kcc::launch(randomShape(Random), visit2, N0 * N1, N2, Visits);
    ASSERT_EQ(Visits, std::vector<int>(Visits.size(), 4)) << N0 << " x " << N1 << " x " << N2;
  }
}

TEST(Grids, TakeLongAndNegativeExtents) {
  std::vector<int> Visits(2 * 70001);
  visit2(70001, 2, Visits);
  visit2(2, 70001, Visits);
  visit3(1, 70001, 2, Visits);
  visit3(-2, -3, 4, Visits);
  EXPECT_EQ(Visits, std::vector<int>(Visits.size(), 3));
}

[[kernel]] void twoPasses(std::span<int> Long, std::span<int> Short) {
  for (auto I : kcc::grid(Long.size()))
    Long[I] = static_cast<int>(I);
  for (auto I : kcc::grid(Short.size()))
    Short[I] = Long[I];
}

TEST(Grids, GiveAThreadTheSameIndexInLoopsOfDifferentLengths) {
  std::vector<int> Long(200000, -1), Short(50000);
  twoPasses(Long, Short);
  EXPECT_TRUE(std::ranges::equal(Short, kcc::range(50000)));
}

constexpr int triangle(int N) {
  int Sum = 0;
  for (const int I : kcc::range(N + 1))
    Sum += I;
  return Sum;
}

int controlFlow(int N) {
  int Sum = triangle(N) + std::integral_constant<int, triangle(4)>::value;
  // NOLINTNEXTLINE(readability-misleading-indentation): the `else` must survive the rewrite.
  if (N % 2 != 0)
    for (const int I : kcc::range(N))
      Sum += I;
  else
    Sum = -Sum;
  int Limit = N;
#pragma unroll 2
  for (int I : kcc::range(Limit)) {
    Limit = 0; // The bounds were read once.
    if (I == 2)
      continue;
    if (I == 9)
      break;
    for (const int J : kcc::range(I, 0, -2))
      Sum += J;
    I += 100;
    Sum += I + Limit;
  }
  // clang-format off
  for(int I:kcc::range(N))Sum+=I*static_cast<int>([N]{return::floor(N*.5)+std::hypot(2.,3.,6.)+.5;}());
  // clang-format on
  for (const int V : kcc::range(N) | std::views::reverse | std::views::take(3))
    Sum = 2 * Sum + V;
  return Sum;
}

TEST(Ranges, KeepTheMeaningOfTheLoopAroundThem) {
  expectSameAsHost([](int N) { return controlFlow(N); });
}

} // namespace
