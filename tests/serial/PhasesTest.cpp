// Code outside the loops happens once, and each loop sees all that came before it.
#include "tests/serial/Support.h"

#include <cassert>
#include <optional>

namespace {

using Ints = std::span<int>;
using In = std::span<const int>;

[[kernel]] void reverseTwice(Ints X, Ints Between, Ints Calls) {
  ++Calls[0];
  for (const auto I : kcc::grid(X.size()))
    Between[I] = X[X.size() - 1 - I] + 1;
  ++Calls[0];
  for (const auto I : kcc::grid(X.size()))
    X[I] = Between[X.size() - 1 - I];
  Calls[1] = X.back();
}

TEST(Phases, FollowEachOtherInAnyShape) {
  for (const kcc::config Shape : {kcc::config{1, 1}, {3, 5}, {{2, 2}, {8, 5}}, {100'000, 64}}) {
    std::vector<int> X = counting(Many), Between(Many), Calls(2);
    kcc::launch(Shape, reverseTwice, X, Between, Calls);
    EXPECT_EQ(X, tabulated(Many, [](int I) { return I + 1; }));
    EXPECT_EQ(Calls, (std::vector{2, Many}));
  }
}

[[kernel]] void divideByFirst(Ints X) {
  const int First = X[0];
  for (const auto I : kcc::grid(X.size()))
    X[I] /= First;
}

[[kernel]] void addFirstOf(In From, Ints X) {
  const int First = From[0];
  for (const auto I : kcc::grid(X.size()))
    X[I] += First;
}

TEST(Phases, ALoopDoesNotChangeWhatWasReadBeforeIt) {
  std::vector<int> X(Many, 6);
  divideByFirst(X);
  EXPECT_EQ(X, std::vector(Many, 1));
  addFirstOf(X, X);
  EXPECT_EQ(X, std::vector(Many, 2));
}

[[kernel]] void numberFrom(int Next, Ints X) {
  for (const auto I : kcc::grid(X.size()))
    X[I] = Next++;
}

TEST(Phases, ACounterBesideAGridLoopCountsAllIterations) {
  std::vector<int> X(Many);
  numberFrom(0, X);
  EXPECT_EQ(X, counting(Many));
}

[[kernel]] void increment(Ints X) { ++X[0]; }

TEST(Phases, AKernelWithoutLoopsRunsOnceInAnyShape) {
  std::vector<int> X(1);
  kcc::launch({.grid = 4, .block = 64}, increment, X);
  EXPECT_EQ(X[0], 1);
}

[[gnu::noinline]] void shift(In From, Ints To) {
  for (const auto I : kcc::grid(To.size()))
    To[I] = From[(I + 1) % From.size()];
}

[[kernel]] int rotateUntil(int Wanted, Ints Now, Ints Next) {
  int Steps = 0;
  for (; Now[0] != Wanted; ++Steps) {
    shift(Now, Next);
    std::swap(Now, Next);
  }
  return Steps;
}

TEST(Phases, StandInHelpersAndSerialLoops) {
  std::vector<int> Now = counting(Many), Next(Many);
  EXPECT_EQ(rotateUntil(6, Now, Next), 6);
  EXPECT_EQ(Now, tabulated(Many, [](int I) { return (I + 6) % Many; }));
}

[[kernel]] long throughTable(In X) {
  int Table[300];
  for (const int I : kcc::grid(300))
    Table[I] = X[I] * 2;
  long Sum = 0;
  for (const auto I : kcc::grid(X.size()))
    Sum += Table[X[I] % 300];
  return Sum;
}

TEST(Phases, ShareTheLocalArraysOfTheSerialCode) {
  EXPECT_EQ(throughTable(counting(3000)), 10 * 299 * 300);
}

[[kernel]] int failsAt(int Stage, In X) {
  assert(Stage != 0);
  int Sum = 0;
  for (const auto I : kcc::grid(X.size())) {
    if (Stage == 1 && X[I] == 5000)
      throw std::runtime_error("in the loop");
    Sum += X[I] % 2;
  }
  if (Stage == 2)
    throw std::runtime_error("after it");
  return Sum;
}

TEST(Phases, AFailureAnywhereEndsTheKernel) {
  const std::vector<int> X = counting(Many);
  EXPECT_ERROR("Stage != 0", failsAt(0, X));
  EXPECT_ERROR("in the loop", failsAt(1, X));
  EXPECT_ERROR("after it", failsAt(2, X));
  EXPECT_EQ(failsAt(3, X), Many / 2);
}

[[kernel]] void announce(Ints X) {
  kcc::print("start");
  for (const auto I : kcc::grid(X.size()))
    X[I] = 1;
}

[[kernel]] void greet() { kcc::print("hello"); }

TEST(Phases, PrintOnceUnlessALaunchAsksForThreads) {
  std::vector<int> X(Many);
  testing::internal::CaptureStdout();
  announce(X);
  kcc::launch({.grid = 1, .block = 2}, announce, X);
  kcc::launch({.grid = 3, .block = 1}, greet);
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "start\nstart\nstart\nhello\nhello\nhello\n");
  EXPECT_EQ(X, std::vector(Many, 1));
}

TEST(Phases, RunInAStream) {
  kcc::buffer<int> X(counting(Many)), Between(Many), Calls(std::vector<int>(2));
  kcc::stream Queue;
  for (int Round = 0; Round < 3; ++Round)
    kcc::launch(Queue, reverseTwice, X, Between, Calls);
  EXPECT_EQ(kcc::launch(Queue, failsAt, 3, X), Many / 2 + 1);
  EXPECT_EQ(Calls.to_vector(), (std::vector{6, Many + 2}));
}

struct alignas(32) Mixed {
  Mixed(char Letter, double Number) : Letter(Letter), Number(Number) {}
  char Letter;
  double Number;
  std::array<short, 40> Rest{};
};

[[kernel]] Mixed mixed(int N) { return {'k', N / 2.0}; }
[[kernel]] bool isEven(int N) { return N % 2 == 0; }
[[kernel]] auto ends(In X) -> std::pair<int, decltype(X.size())> { return {X[0], X.size()}; }
[[kernel]] std::optional<float> half(int N) {
  return N % 2 ? std::nullopt : std::optional(N / 2.F);
}

template <class T> [[kernel]] auto firstOf(std::span<T> X) {
  if constexpr (std::is_const_v<T>)
    return X[0];
  else
    X[0] = 9;
}

TEST(Results, MayHaveAnyPlainType) {
  EXPECT_EQ(mixed(3).Letter, 'k');
  EXPECT_EQ(mixed(3).Number, 1.5);
  EXPECT_TRUE(isEven(4));
  EXPECT_FALSE(isEven(5));
  std::vector<int> X{7, 8};
  EXPECT_EQ(ends(X), std::pair(7, std::size_t{2}));
  EXPECT_EQ(half(4), 2.F);
  EXPECT_EQ(half(5), std::nullopt);
  firstOf<int>(X);
  EXPECT_EQ(firstOf<const int>(X), 9);
}

TEST(Results, ComeBackFromEveryLaunch) {
  const std::vector<int> X = counting(Many);
  EXPECT_EQ(kcc::launch({.grid = 2, .block = 33}, failsAt, 3, X), Many / 2);
  EXPECT_EQ(kcc::launch({.grid = 0, .block = 32}, isEven, 2), true);
  EXPECT_EQ(kcc::launch({.grid = 2, .block = 2}, [&] { return firstOf(In(X).last(1)); }), Many - 1);
}

[[kernel]] void nextFrom(In X, Ints Y) {
  for (std::size_t I = 0; I < Y.size(); ++I)
    Y[I] = X[I] + 1;
}

[[kernel]] void fillRows(int Rows, int Columns, int Pitch, Ints Y) {
  for (int I = 0; I < Rows; ++I)
    for (int J = 0; J < Columns; ++J)
      Y[I * Pitch + J] += I;
}

TEST(PlainLoops, RunInOrderWhereArgumentsOrRowsOverlap) {
  std::vector<int> Chain(Many);
  nextFrom(In(Chain).first(Many - 1), Ints(Chain).subspan(1));
  EXPECT_EQ(Chain, counting(Many));
  for (const int Pitch : {100, 99, 0}) {
    std::vector<int> Y(Many), Expected(Many);
    fillRows(100, 100, Pitch, Y);
    for (int Index = 0; Index < 100 * 100; ++Index)
      Expected[Index / 100 * Pitch + Index % 100] += Index / 100;
    EXPECT_EQ(Y, Expected) << Pitch;
  }
}

[[kernel]] void bucketOf(In X, In Edges, Ints Out) {
  [[kcc::per_thread]] int Hint = 0;
  for (const auto I : kcc::grid(X.size())) {
    if (Edges[Hint] > X[I])
      Hint = 0;
    while (Edges[Hint + 1] <= X[I])
      ++Hint;
    Out[I] = Hint;
  }
}

TEST(PerThread, AHintStartsFromItsValueInEachThread) {
  std::vector<int> Out(Many);
  bucketOf(counting(Many), tabulated(12, [](int I) { return I * 1000; }), Out);
  EXPECT_EQ(Out, tabulated(Many, [](int I) { return I / 1000; }));
}

[[kernel]] void addInside(In X, Ints Out, int Margin, unsigned End, bool Wanted) {
  for (const auto I : kcc::grid(1, X.size() - 1))
    Out[I] += 1;
  for (const auto I : kcc::grid(std::size_t{1}, X.size() - 1))
    Out[I] += 2;
  for (const auto I : kcc::grid(Margin, std::ssize(X) - 1))
    Out[I] += 4;
  for (const auto I : kcc::grid(1, End - 1))
    Out[I] += 8;
  for (unsigned I = 0; Wanted && I < End; ++I)
    Out[I] += 16;
}

TEST(Counts, MayBeAChoiceBetweenNoneAndSome) {
  for (const int Size : {1, 2, 3, Many})
    for (const bool Wanted : {false, true}) {
      std::vector<int> Out(Size);
      addInside(counting(Size), Out, 2, Size, Wanted);
      EXPECT_EQ(Out, tabulated(Size, [&](int I) {
                  return (I >= 1 && I < Size - 1 ? 11 + (I >= 2 ? 4 : 0) : 0) + (Wanted ? 16 : 0);
                }));
    }
}

} // namespace
