#include "tests/blocks/Support.h"

#include <cassert>
#include <numeric>
#include <stdexcept>

namespace {

/// Gives each thread the value of the next one.
int rotate(int Value, unsigned Threads) {
  [[shared]] int Slots[1024];
  Slots[rankInBlock()] = Value;
  kcc::sync_block();
  const int Next = Slots[(rankInBlock() + 1) % Threads];
  kcc::sync_block();
  return Next;
}

/// The number of rotations in a block, and how they come about.
template <class Step> void nestedLoops(unsigned Block, Step Rotate) {
  for (unsigned I = 0; I < 3 + Block; ++I)
    for (unsigned J = 0; J < 4; ++J) {
      if (I + J == 5)
        break;
      if ((I + J + Block) % 3 != 0)
        Rotate();
    }
}

[[kernel]] void conditional(std::span<int> Out, unsigned Staying) {
  choosePath();
  const unsigned T = rankInBlock();
  if (T >= Staying)
    return;
  int Value = int(T);
  nestedLoops(kcc::block_idx().x, [&] { Value = rotate(Value, Staying); });
  Out[kcc::block_idx().x * Staying + T] = Value;
}

TEST(Barriers, ConditionalInNestedLoopsAfterEarlyReturns) {
  for (const kcc::dim3 Block : {kcc::dim3(1), {33}, {70}, {1024}, {9, 5, 3}})
    for (const unsigned Staying : {volumeOf(Block), volumeOf(Block) / 2 + 1}) {
      Ints Out(3 * Staying), Expected;
      kcc::launch({.grid = 3, .block = Block}, conditional, Out, Staying);
      for (unsigned Index = 0; Index < Out.size(); ++Index) {
        unsigned Source = Index;
        nestedLoops(Index / Staying, [&] { ++Source; });
        Expected.push_back(int(Source % Staying));
      }
      EXPECT_EQ(Out, Expected);
    }
}

[[kernel]] void leaveOneByOne(std::span<int> Out) {
  choosePath();
  const unsigned T = rankInBlock();
  for (unsigned Round = 0; Round <= T; ++Round)
    Out[T] += kcc::block_reduce(1, std::plus{});
}

TEST(Barriers, ThreadsMayLeaveOneByOne) {
  Ints Out(40);
  kcc::launch({.grid = 1, .block = 40}, leaveOneByOne, Out);
  for (int T = 0, Sum = 0; T < 40; ++T)
    EXPECT_EQ(Out[T], Sum += 40 - T);
}

int rotateRecursively(int Value, unsigned Depth) {
  return Depth == 0 ? Value : rotate(rotateRecursively(Value, Depth - 1), kcc::block_dim().x);
}

[[kernel]] void recursive(std::span<int> Out, unsigned Depth) {
  Out[rankInBlock()] = rotateRecursively(int(rankInBlock()), Depth);
}

TEST(Barriers, InsideRecursion) {
  Ints Out(5);
  kcc::launch({.grid = 1, .block = 5}, recursive, Out, 7);
  EXPECT_EQ(Out, (Ints{2, 3, 4, 0, 1}));
}

template <bool Waits> [[kernel]] void largeLocal(std::span<int> Out, unsigned Step) {
  int Own[100'000];
  for (unsigned I = 0; I < 100'000; I += Step)
    Own[I] = int(I + kcc::global_idx());
  if constexpr (Waits) {
    choosePath();
    kcc::sync_block();
  }
  Out[kcc::global_idx()] = Own[99 * Step] - Own[Step] + Own[0];
}

// The build also runs this under a stack limit that is smaller than the array.
TEST(Barriers, LargeArraysOutliveThem) {
  for (const auto Kernel : {largeLocal<true>, largeLocal<false>}) {
    Ints Out(70), Expected(70);
    kcc::launch({.grid = 2, .block = 35}, Kernel, Out, 1000);
    std::iota(Expected.begin(), Expected.end(), 98'000);
    EXPECT_EQ(Out, Expected);
  }
}

/// Each round, every element takes the value of one that another block wrote.
[[kernel]] void reverseRepeatedly(std::span<int> A, std::span<int> B, int Rounds) {
  choosePath();
  for (int Round = 0; Round < Rounds; ++Round) {
    for (auto I : kcc::grid(A.size()))
      B[I] = A[A.size() - 1 - I] + 1;
    kcc::sync_grid();
    std::swap(A, B);
  }
}

TEST(SyncGrid, OrdersAllBlocks) {
  Ints Start(3000), Expected(3000);
  std::iota(Start.begin(), Start.end(), 0);
  std::iota(Expected.rbegin(), Expected.rend(), 5);
  kcc::buffer<int> A(Start), B(3000);
  reverseRepeatedly(A, B, 5);
  EXPECT_EQ(B.to_vector(), Expected);

  A.copy_from(Start);
  kcc::stream Queue;
  kcc::launch({.grid = {2, 2}, .block = {7, 5}, .stream = &Queue}, reverseRepeatedly, A, B, 2);
  kcc::launch({.grid = 3, .block = 50, .stream = &Queue}, reverseRepeatedly, A, B, 3);
  EXPECT_EQ(B.to_vector(), Expected);
}

TEST(SyncGrid, AGridThatCannotBeResidentRunsNothing) {
  Ints A(4, 1), B(4);
  EXPECT_ERROR("resident", kcc::launch({.grid = 100'000, .block = 32}, reverseRepeatedly, A, B, 1));
  EXPECT_ERROR("resident", kcc::launch({.grid = 600, .block = 1024}, reverseRepeatedly, A, B, 1));
  EXPECT_EQ(B, Ints(4));
}

[[kernel]] void countSurvivors(std::span<int> Count, std::span<int> Out) {
  choosePath();
  [[shared]] int Mark;
  if (kcc::block_idx().x == 1 || rankInBlock() % 2 == 0)
    return;
  if (rankInBlock() == 1)
    Mark = 1000 * int(kcc::block_idx().x);
  kcc::atomic_add(Count[0], 1);
  kcc::sync_grid();
  Out[kcc::global_idx()] = Count[0] + Mark;
}

TEST(SyncGrid, ThreadsAndBlocksThatReturnedCountAsArrived) {
  Ints Count(1), Out(4 * 40);
  kcc::launch({.grid = 4, .block = 40}, countSurvivors, Count, Out);
  for (int I = 0; I < 160; ++I)
    EXPECT_EQ(Out[I], I % 2 == 0 || I / 40 == 1 ? 0 : 60 + I / 40 * 1000);
}

[[kernel]] void failBetweenWaits(std::span<int> Out, int Stage) {
  choosePath();
  const auto Check = [&](int Here) {
    if (Here == Stage && kcc::global_idx() == 77)
      throw std::runtime_error("chosen to fail");
  };
  Check(0);
  int Value = kcc::shuffle(1, 13);
  Check(1);
  Value = kcc::block_reduce(Value, [&](int A, int B) { return Check(2), A + B; });
  Check(3);
  kcc::sync_grid();
  Check(4);
  kcc::sync_grid();
  Out[kcc::global_idx()] = Value;
}

TEST(Barriers, AFailureHangsNothing) {
  Ints Out(3 * 64);
  for (int Stage = 0; Stage < 5; ++Stage)
    EXPECT_ERROR("chosen to fail [block (1, 0, 0), thread (13, 0, 0)]",
                 kcc::launch({.grid = 3, .block = 64}, failBetweenWaits, Out, Stage));
  kcc::launch({.grid = 3, .block = 64}, failBetweenWaits, Out, 5);
  EXPECT_EQ(Out, Ints(3 * 64, 64));
}

[[kernel]] void deadlock(std::span<int> Out) {
  if (kcc::lane_idx() < 16)
    Out[kcc::lane_idx()] = kcc::shuffle(1, 0);
  kcc::sync_block();
}

TEST(Barriers, ADeadlockIsAnErrorOnTheCpu) {
  if (onGpu())
    GTEST_SKIP() << "a GPU cannot detect this";
  kcc::buffer<int> Out(16);
  EXPECT_ERROR("deadlock", kcc::launch({.grid = 1, .block = 32}, deadlock, Out));
  kcc::stream Queue;
  kcc::launch({.grid = 1, .block = 32, .stream = &Queue}, deadlock, Out);
  EXPECT_ERROR("deadlock", Queue.synchronize());
}

[[kernel]] void fixedSum(std::span<const int> Values, std::span<int> Total) {
  kcc::fixed_block<12, 4>();
  choosePath();
  int Sum = 0;
  for (auto I : kcc::grid(Values.size()))
    Sum += Values[I];
  Sum = kcc::block_reduce(Sum, std::plus{});
  if (rankInBlock() == 47)
    kcc::atomic_add(Total[0], Sum);
}

TEST(FixedBlock, ServesAPlainCallAndRefusesOtherShapes) {
  Ints Total(1);
  fixedSum(Ints(5000, 3), Total);
  fixedSum({}, Total);
  EXPECT_EQ(Total[0], 15000);
  for (const kcc::dim3 Block : {kcc::dim3(48), {4, 12}, {12, 4, 2}})
    EXPECT_ERROR("fixed_block", kcc::launch({.grid = 1, .block = Block}, fixedSum, Total, Total));
  EXPECT_EQ(Total[0], 15000);
}

[[kernel]] void lastBlock(std::span<int> Out) {
  choosePath();
  const int Next = rotate(int(kcc::block_idx().x + rankInBlock()), 2);
  if (kcc::block_idx().x + 1 == kcc::grid_dim().x)
    Out[rankInBlock()] = Next;
}

TEST(Barriers, InMoreThan65535Blocks) {
  Ints Out(2);
  kcc::launch({.grid = 0, .block = 2}, lastBlock, Out);
  EXPECT_EQ(Out, Ints(2));
  kcc::launch({.grid = 66000, .block = 2}, lastBlock, Out);
  EXPECT_EQ(Out, (Ints{66000, 65999}));
}

template <class T> [[kernel]] void countRange(T Start, T Stop, std::span<std::int64_t> Out) {
  choosePath();
  std::int64_t Sum = 0;
  for (auto I : kcc::grid(Start, Stop))
    Sum += I;
  Sum = kcc::block_reduce(Sum, std::plus{});
  if (rankInBlock() == 0)
    kcc::atomic_add(Out[0], Sum);
}

TEST(Barriers, AfterRangesAtTheLimitsOfTheirTypes) {
  const auto Check = [](auto Stop) {
    std::vector<std::int64_t> Out(1);
    kcc::launch({.grid = 3, .block = 45}, [&] { countRange(Stop - 1000, Stop, Out); });
    EXPECT_EQ(Out[0], std::int64_t{Stop} * 1000 - 500500);
  };
  Check(std::numeric_limits<int>::max());
  Check((std::int64_t{1} << 32) + 500);
}

} // namespace
