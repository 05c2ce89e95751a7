// Races between the iterations of grid loops.
#include "tests/check/Planted.h"

#include <kcc/array.hpp>

#include <algorithm>

using namespace kcc::test;

namespace {

constexpr kcc::config OneThread{.grid = 1, .block = 1};

[[kernel]] void lostUpdate(bool Bug, Ints V) {
  for (const int I : kcc::grid(V.size() * 15))
    if (Bug)
      V[I / 1000] += I; // @lost
    else
      kcc::atomic_add(V[0], I);
}
TEST(Iterations, LostUpdate) {
  const std::string Message = "at @lost: data race on V[0]: a read at @lost by iteration 1, and a "
                              "write at @lost by iteration 0";
  expectFound(called(lostUpdate), {Message});
  expectFound(launched(lostUpdate, OneThread), {Message});
}

[[kernel]] void inPlace(bool Bug, Ints V) {
  for (auto I : kcc::grid(V.size() - 1))
    V[I] = V[I + Bug] + 1; // @in-place
}
TEST(Iterations, ReadOfANeighbour) {
  expectFound(called(inPlace), {"V[1]: a write at @in-place by iteration 1, and a read at "
                                "@in-place by iteration 0"});
}

[[kernel]] void smooth(ConstInts In, Ints Out) {
  for (auto I : kcc::grid(1, In.size() - 1))
    Out[I] = In[I - 1] + In[I + 1]; // @smooth
}
TEST(Iterations, OfARangeWithBoundsOfTwoTypes) {
  expectFound(
      [](bool Bug) {
        std::vector<int> One(100), Other(100);
        smooth(One, Bug ? One : Other);
      },
      {"a read at @smooth by iteration 2, and a write at @smooth by iteration 1"});
}

[[kernel]] void scatter(bool Bug, Ints V) {
  for (const int I : kcc::grid(99999, -1, -3))
    V[Bug && I == 51 ? 90000 : I] = I; // @scatter
}
TEST(Iterations, OneCollisionFarApart) {
  expectFound(called(scatter, 100000),
              {"V[90000]", "@scatter by iteration 51,", "@scatter by iteration 90000 "});
}

[[kernel]] void wrongPitch(bool Bug, Ints V) {
  for (auto [I, J] : kcc::grid2(8, 8))
    V[I * (8 - Bug) + J] = 1; // @pitch
}
TEST(Iterations, TwoAxes) {
  expectFound(launched(wrongPitch, OneThread), {"iteration (1, 0)", "@pitch by iteration (0, 7)"});
}

[[kernel]] void droppedAxis(bool Bug, Ints V) {
  const auto Cube = kcc::grid3(4, 4, 4);
  for (auto [I, J, K] : Cube)
    V[(Bug ? 0 : I * 16) + J * 4 + K] = 1; // @axis
}
TEST(Iterations, ThreeAxesOfAStoredRange) {
  expectFound(launched(droppedAxis, OneThread),
              {"@axis by iteration (1, 0, 0)", "iteration (0, 0, 0)"});
}

[[kernel]] void sortHalves(bool Bug, Ints V) {
  for (const int I : kcc::grid(2))
    std::sort(V.begin() + I * (32 - Bug), V.begin() + I * 32 + 32); // @sort
}
TEST(Iterations, InsideALibraryAtTheLineOfItsCall) {
  expectFound(called(sortHalves),
              {"failed at @sort: data race on V[31]", "at @sort by iteration 0"});
}

[[kernel]] void shift(ConstInts From, Ints To) {
  for (auto I : kcc::grid(To.size()))
    To[I] = From[I]; // @shift
}
TEST(Iterations, OverlappingArguments) {
  std::vector<int> V(65);
  expectFound([&](bool Bug) { shift(Ints(V).subspan(Bug, 64), Ints(V).first(64)); },
              {"To[1]: a write at @shift by iteration 1, and a read at @shift by iteration 0"});
}

[[kernel]] void shiftPointers(const int *From, int *To) {
  for (const int I : kcc::grid(64))
    To[I] = From[I]; // @pointers
}
TEST(Iterations, OverlappingPointers) {
  kcc::buffer<int> V(65);
  expectFound([&](bool Bug) { shiftPointers(V.data() + Bug, V.data()); }, {"a read at @pointers"});
}

[[kernel]] void fillView(kcc::view<int, 2> M) {
  for (auto [I, J] : kcc::grid2(M.extent(0), M.extent(1)))
    M(I, J) = 1; // @view
}
TEST(Iterations, BroadcastView) {
  std::vector<int> V(64);
  expectFound([&](bool Bug) { fillView({V.data(), {8, 8}, {Bug ? 0 : 8, 1}}); },
              {"M.data()[0]: a write at @view by iteration (1, 0)"});
}

[[kernel]] int severalPhases(bool Bug, Ints V) {
  int Sum = 0;
  for (const int I : kcc::grid(32))
    V[I] = I;
  for (const int I : kcc::grid(32)) {
    Sum += V[31 - I];
    V[63] += I;
  }
#pragma clang diagnostic ignored "-Wsource-uses-openmp"
#pragma omp parallel for
  for (int I = 0; I < 30; ++I)
    V[32 + V[I] / (1 + Bug)] = Sum; // @phase
  return Sum;
}
TEST(Loops, OfASerialKernelAreOrderedButTheirIterationsAreNot) {
  std::vector<int> V(64);
  expectFound([&](bool Bug) { EXPECT_EQ(severalPhases(Bug, V), 496); },
              {"V[32]: a write at @phase by iteration 1, and a write at @phase by iteration 0"});
}

[[kernel]] void secondLoop(bool Bug, Ints V) {
  const auto A = V.first(32), B = V.last(32);
  for (const int I : kcc::grid(32))
    A[I] = I; // @first-loop
  kcc::sync_block();
  for (const int I : kcc::grid(32))
    B[I] = A[Bug ? 31 - I : I]; // @second-loop
}
TEST(Loops, SyncBlockOrdersThemOnlyInOneBlock) {
  expectFound(called(secondLoop),
              {"a read at @second-loop by iteration 0", "a write at @first-loop by iteration 31"});
  EXPECT_EQ(failureOf(launched(secondLoop), true), "");
}

[[kernel]] void timeSteps(bool Bug, Ints V) {
  Ints From = V.first(V.size() / 2), To = V.last(V.size() / 2);
  for (const int Step : kcc::range(3)) {
    for (auto I : kcc::grid(To.size()))
      To[I] = From[(I + 1) % From.size()] + Step; // @step
    if (!Bug)
      kcc::sync_grid();
    std::swap(From, To);
  }
}
TEST(Loops, TimeSteps) {
  expectFound(called(timeSteps, 5000), {"a read at @step", "a write at @step"});
  expectFound(launched(timeSteps, OneThread), {"a read at @step", "a write at @step"});
}

[[kernel]] void clearedByOne(bool Bug, Ints V) {
  if (kcc::global_idx() == 0)
    V[0] = 0; // @clear
  if (!Bug)
    kcc::sync_grid();
  for (const int I : kcc::grid(10))
    kcc::atomic_add(V[0], I); // @add
}
TEST(Loops, AgainstCodeOutside) {
  expectFound(called(clearedByOne),
              {"an atomic write at @add by iteration 1", "a write at @clear by thread (0, 0, 0)"});
}

[[kernel]] void sumOfEachBlock(bool Bug, Ints V) {
  int Sum = 0;
  for (const int I : kcc::grid(100))
    Sum += I;
  Sum = kcc::block_reduce(Sum, std::plus{});
  if (kcc::thread_idx().x == 0 && Bug)
    V[0] += Sum; // @sum
  else if (kcc::thread_idx().x == 0)
    kcc::atomic_add(V[0], Sum);
}
TEST(Loops, APlainCallHasSeveralBlocks) {
  expectFound(called(sumOfEachBlock), {"@sum by thread (0, 0, 0) of block (1, 0, 0)"});
}

[[kernel]] void slots(bool Bug, Ints V) {
  [[shared]] int Tile[1024];
  const unsigned T = kcc::thread_idx().x;
  int Own[4] = {};
  Tile[T] = 0;
  for (const int I : kcc::grid(10000)) {
    Own[I % 4] += I;
    Tile[T] += I;
    V[Bug ? kcc::block_idx().x : kcc::global_idx()] += Own[0]; // @slot
  }
  V[kcc::global_idx()] += Tile[T];
}
TEST(OwnSlots, OfAThreadButNotOfABlock) {
  expectFound(called(slots, 1024),
              {"data race", "at @slot by thread (1, 0, 0) of block (0, 0, 0)"});
  EXPECT_EQ(failureOf(launched(slots, {.grid = 4, .block = 1}), false), "");
}

[[kernel]] void ticket(bool Bug, Ints V) {
  const int Slot = 1 + kcc::atomic_add(V[0], Bug ? 0 : 1);
  for (const int I : kcc::grid(10000))
    V[Slot] += I; // @ticket
}
TEST(OwnSlots, DrawnByAnAtomic) {
  expectFound(called(ticket, 1024),
              {"@ticket by thread (1, 0, 0) of block (0, 0, 0) in iteration"});
}

TEST(Arrays, RaiseNoAlarm) {
  const std::vector<int> Ones(70 * 90, 1);
  kcc::array<int, 2> A({70, 90}, Ones);
  A += A * 2;
  EXPECT_EQ(kcc::sum(A), 3 * 70 * 90);
  EXPECT_EQ(kcc::sum(A, 0).to_vector().back(), 3 * 70);
  EXPECT_EQ(kcc::sum(A, 1).to_vector().back(), 3 * 90);
  EXPECT_EQ(kcc::inclusive_scan(kcc::array<int, 1>({70 * 90}, Ones)).to_vector().back(), 70 * 90);
}

} // namespace
